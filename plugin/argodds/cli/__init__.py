"""The command line: a thin layer on the API. Results go to standard output, and notes to standard error."""

import gc

from argodds.cli.commands import argodds


def main() -> None:
    gc.freeze()  # what the imports made lives to the end, so the collector need not visit it, not even on exit
    argodds()
