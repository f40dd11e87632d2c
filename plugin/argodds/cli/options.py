"""The options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from argodds.api import DEFAULT_MEMORY, Suppose
from argodds.cli.streams import Reading

Command = Callable[..., None]
FILE = click.Path(path_type=Path, allow_dash=True, readable=False)
PATH = click.Path(path_type=Path, readable=False)

sheet_option = click.option(
    "--sheet", "sheets", metavar="FILE", type=PATH, multiple=True, help="Take numbers from this sheet."
)
include_root_option = click.option(
    "--include-root",
    type=click.Path(path_type=Path, file_okay=False, exists=True),
    help="Let @include read anywhere under this folder.",
)


def _with(command: Command, *options: Callable[[Command], Command]) -> Command:
    return functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def _assignments(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    assignments: dict[str, str] = {}
    for each in given:
        name, _equals, value = (part.strip() for part in each.rpartition("="))
        if not name or not value:
            raise click.BadParameter(f"'{each}' is not of the form {parameter.metavar}.")
        if assignments.setdefault(name, value) != value:
            raise click.BadParameter(f"'{name}' is given two values.")
    return assignments


def reads(command: Command) -> Command:
    """Adds the options for reading a file, and passes them on as `reading`."""

    @functools.wraps(command)
    def gathered(format: str | None, include_root: Path | None, **others: Any) -> None:
        command(reading=Reading(format, include_root), **others)

    return _with(
        gathered,
        click.option("--format", metavar="NAME", help="The input's format, if its content and extension do not tell."),
        include_root_option,
    )


def memory_option(command: Command) -> Command:
    budget: dict[str, Any] = {"type": click.FloatRange(0, min_open=True), "default": DEFAULT_MEMORY}
    option = click.option("--memory", metavar="GB", show_default=True, help="The budget for exact inference.", **budget)
    return option(command)


def infers(command: Command) -> Command:
    """Adds the options that suppose something for one run, and passes them on as `suppose`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> None:
        command(suppose={name: options.pop(name) for name in Suppose.__annotations__}, **options)

    pairs: dict[str, Any] = {"multiple": True, "callback": _assignments}
    return _with(
        gathered,
        click.option("--thesis", metavar="TITLE", help="Measure results against this statement."),
        click.option("--observe", metavar="TITLE=VALUE", help="Suppose a finding: true, false or a state.", **pairs),
        click.option("--retract", metavar="TITLE", multiple=True, help="Leave out a finding of the file."),
        click.option("--set", metavar="NUMBER=VALUE", help="Suppose a number, such as Guilty.prior=0.1.", **pairs),
        click.option("--without", metavar="LINK", multiple=True, help="Switch a link off, such as 'Alibi->Guilty'."),
        click.option("--seed", type=int, hidden=True),  # it changes no result while every number is plain
        memory_option,
    )


def rewrites(command: Command) -> Command:
    """Adds the file argument, -o and -i, and passes on `file` and `output`, which is None for standard output."""

    @functools.wraps(command)
    def gathered(file: Path, output: Path | None, in_place: bool, **others: Any) -> None:
        if in_place and (output or str(file) == "-"):
            raise click.UsageError("-i cannot be used with -o, or with standard input.")
        command(file=file, output=file if in_place else None if str(output) == "-" else output, **others)

    return _with(
        gathered,
        click.argument("file", metavar="MAP", type=FILE),
        click.option("-o", "--output", type=FILE, help="Write to this file, and not to standard output."),
        click.option("-i", "--in-place", is_flag=True, help="Replace MAP itself."),
    )
