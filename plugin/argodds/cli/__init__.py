"""The command line: a thin layer on the API. Results go to standard output, and notes to standard error."""

import gc

from argodds.cli.commands import argodds


def main() -> None:
    gc.disable()  # a run makes many small objects and few cycles, and the collector would visit them all repeatedly
    argodds()
