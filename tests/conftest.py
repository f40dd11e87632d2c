import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from argodds.cli.commands import argodds


@pytest.fixture
def run():
    """Run the command line in this process. An exception other than an exit fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(argodds, list(map(str, arguments)), input=input, catch_exceptions=False)

    return run


@pytest.fixture
def run_process():
    """Run the installed command as a process of its own."""

    def run(*arguments, **options):
        command = Path(sys.executable).with_name("argodds")
        return subprocess.run([command, *arguments], capture_output=True, check=False, **options)

    return run
