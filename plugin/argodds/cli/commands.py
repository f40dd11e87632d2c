"""The commands. Each imports only what it uses, since start-up is most of a usual run."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from argodds import api
from argodds.api import Suppose
from argodds.cli.options import FILE, infers, reads, rewrites, sheet_option
from argodds.cli.streams import Reading, content, emit, on_moved_includes, report
from argodds_converters.formats import ARGDOWN, choose_format
from argodds_schemas import json_schemas
from argodds_schemas.problems import ArgoddsError, LimitError, printable

_AGREEMENT = 1e-9
_IN_MODULES_OF_THEIR_OWN = ("enrich", "batch")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArgoddsError as error:
            click.echo(str(error), err=True)
        except MemoryError:
            click.echo(str(LimitError("the machine ran out of memory", fix="Set --memory to what it has.")), err=True)
        raise click.exceptions.Exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_IN_MODULES_OF_THEIR_OWN]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _IN_MODULES_OF_THEIR_OWN:
            command: click.Command = getattr(import_module(f"argodds.cli.{cmd_name}"), cmd_name)
            return command
        return super().get_command(ctx, cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="argodds", prog_name="argodds")
def argodds() -> None:
    """Beliefs, Bayes factors and sensitivity for argument maps and Bayesian networks.

    \b
      argodds annotate map.argdown -i      write results into the map
      argodds analyze map.argdown          see what moves the thesis
      argodds enrich map.argdown --ask     be asked for the numbers that matter
      argodds convert map.argdown map.dne  hand it to Netica
      argodds batch corpus/ -o results/    annotate a whole folder

    A file named - is standard input or output.
    """


@argodds.command()
@rewrites
@infers
@reads
def annotate(file: Path, output: Path | None, suppose: Suppose, reading: Reading) -> None:
    """Write a map back with its results."""
    argument_map = reading.map(file)
    analysis = api.analyze(argument_map, numbers=False, **suppose)
    own = choose_format(None, argument_map.source.format if argument_map.source else None)
    format = ARGDOWN.name if own.is_read_only and output is None else None
    path = None if output == file else output
    written = api.render(argument_map, analysis=analysis, format=format, path=path, memory=suppose["memory"])
    emit(written.text, output)
    report([*analysis.notes, *written.notes, *on_moved_includes(written.text, file, output)])


@argodds.command()
@click.argument("file", metavar="MAP", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print every result as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every result as one CSV table.")
@click.option("--all", "everything", is_flag=True, help="Show every row, and not just those that matter most.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.5,
    metavar="BELIEF",
    help="The belief at which the thesis counts as flipped.  [default: 0.5]",
)
@sheet_option
@infers
@reads
def analyze(
    file: Path,
    as_json: bool,
    as_csv: bool,
    everything: bool,
    threshold: float,
    sheets: tuple[Path, ...],
    suppose: Suppose,
    reading: Reading,
) -> None:
    """Show what moves the thesis, and which default to replace first."""
    if as_json and as_csv:
        raise click.UsageError("--json and --csv cannot be used together.")
    if not 0 < threshold < 1:
        raise click.BadParameter("is not a number.", param_hint="--threshold")
    argument_map = reading.map(file)
    if sheets:
        from argodds.enrichment import apply, read_sheets

        argument_map, notes = apply(argument_map, read_sheets(sheets))
        report(notes, every=True)
    analysis = api.analyze(argument_map, threshold=threshold, **suppose)
    if as_json:
        emit(analysis.model_dump_json(indent=2) + "\n")
    elif as_csv:
        from argodds.cli.spreadsheet import as_csv_text

        emit(as_csv_text(analysis))
    else:
        from argodds.cli.terminal import show

        show(argument_map, analysis, everything)
    report(analysis.notes)


@argodds.command()
@rewrites
@reads
def strip(file: Path, output: Path | None, reading: Reading) -> None:
    """Remove all that annotate added."""
    emit(api.strip(content(file), **reading.arguments(file)), output)


@argodds.command()
@click.argument("file", metavar="IN", type=FILE)
@click.argument("output", metavar="OUT", type=FILE)
@click.option("--to", metavar="NAME", help="The output's format, if its extension does not tell.")
@click.option("--cases", type=FILE, help="Also write the findings to this Netica case file (.cas).")
@infers
@reads
def convert(file: Path, output: Path, to: str | None, cases: Path | None, suppose: Suppose, reading: Reading) -> None:
    """Turn a map or a network into another format."""
    argument_map = reading.map(file)
    target = None if str(output) == "-" else output
    is_supposing = any(value for name, value in suppose.items() if name not in ("memory", "seed"))
    analysis = api.analyze(argument_map, numbers=False, **suppose) if is_supposing else None
    format = to and choose_format(None, to).name  # an alias such as aif names one dialect
    written = api.render(argument_map, analysis=analysis, format=format, path=target, memory=suppose["memory"])
    findings = api.cases(argument_map, **suppose) if cases else ""
    emit(written.text, target)
    if cases:
        emit(findings, None if str(cases) == "-" else cases)
    report([*argument_map.notes, *written.notes])


@argodds.command()
@click.argument("files", metavar="MAP...", type=FILE, nargs=-1, required=True)
@click.option("--verify", is_flag=True, help="Compute the beliefs again with pgmpy, and compare.")
@infers
@reads
def check(files: tuple[Path, ...], verify: bool, suppose: Suppose, reading: Reading) -> None:
    """Look for errors, and list every note."""
    failed = False
    for file in files:
        try:
            argument_map = reading.map(file)
            analysis = api.analyze(argument_map, numbers=False, **suppose)
            report(analysis.notes, every=True)
            verdict = f"no errors in {len(analysis.statements):,} statements and {len(analysis.links):,} links"
            if verify:
                difference = api.verify(argument_map, **suppose)
                agrees = difference <= _AGREEMENT
                verdict += f"; pgmpy {'agrees' if agrees else 'DISAGREES'} (largest difference {difference:.1g})"
                failed |= not agrees
            click.echo(printable(f"{file}: {verdict}"))
        except ArgoddsError as error:
            click.echo(str(error) if error.place or str(file) in error.message else f"{file}: {error}", err=True)
            failed = True
    click.get_current_context().exit(failed)


@argodds.command()
@click.argument("name", type=click.Choice(json_schemas.NAMES))
def schema(name: str) -> None:
    """Print the JSON Schema of the keys, the settings or the results."""
    emit(json.dumps(json_schemas.json_schema(name), indent=2) + "\n")
