"""The `enrich` command."""

from pathlib import Path

import click

from argodds import api
from argodds.cli.options import FILE, PATH, memory_option, reads, rewrites
from argodds.cli.streams import Reading, emit, report
from argodds_schemas.maps import Map
from argodds_schemas.problems import LimitError, printable
from argodds_schemas.results import rounded

_THESES_SHOWN = 3


class _Enrich(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Several sheets may follow one --from, as a shell's wildcard gives them."""
        spread: list[str] = []
        for argument in args:
            follows_a_sheet = spread[-2:-1] == ["--from"] or (spread and spread[-1].startswith("--from="))
            is_sheet = Path(argument).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
            spread += ["--from", argument] if follows_a_sheet and is_sheet and argument[0] != "-" else [argument]
        return super().parse_args(ctx, spread)


@click.command(cls=_Enrich)
@click.option("--template", metavar="SHEET", type=FILE, help="Write a .csv or .xlsx of every number, to be filled in.")
@click.option(
    "--from", "sheets", metavar="SHEET...", type=PATH, multiple=True, help="Take the answers of filled sheets."
)
@click.option("--ask", is_flag=True, help="Ask in the terminal, and save each answer to MAP or to -o.")
@rewrites
@click.option("--thesis", metavar="TITLE", help="Measure what matters against this statement.")
@memory_option
@reads
def enrich(
    file: Path,
    output: Path | None,
    template: Path | None,
    sheets: tuple[Path, ...],
    ask: bool,
    thesis: str | None,
    memory: float,
    reading: Reading,
) -> None:
    """Get a map its numbers, from a sheet or from an interview.

    \b
      argodds enrich map.argdown --template sheet.xlsx
      argodds enrich map.argdown --from ann.xlsx bob.csv -i
      argodds enrich map.argdown --ask
    """
    if sum(map(bool, (template, sheets, ask))) != 1:
        raise click.UsageError("Give one of --template, --from and --ask.")
    if ask:
        if "-" in (str(file), str(click.get_current_context().params["output"])):
            raise click.UsageError("--ask talks on the standard streams, so MAP and -o must be files.")
        from argodds.cli.interview import Interview

        Interview(file, output or file, reading, thesis, memory).run()
    elif template:
        if output:
            raise click.UsageError("--template names its own output, so it takes neither -o nor -i.")
        _template(reading.map(file), template, thesis, memory)
    else:
        from argodds.enrichment import apply, read_sheets
        from argodds.enrichment.saving import as_saved

        before = reading.map(file)
        after, notes = apply(before, read_sheets(sheets))
        report(notes, every=True)
        written = api.render(after, path=output, format=own_format(before, file, output), memory=memory)
        moves = _moves(before, as_saved(after, written), thesis, memory)
        emit(written.text, output)
        report(written.notes, every=True)
        click.echo(printable(moves), err=True)


def own_format(argument_map: Map, file: Path, output: Path | None) -> str | None:
    """A file keeps its format, whatever its extension would suggest."""
    return argument_map.source.format if argument_map.source and output == file else None


def _template(argument_map: Map, path: Path, thesis: str | None, memory: float) -> None:
    from argodds.enrichment import template

    if str(path) == "-":
        emit(template.as_csv(argument_map, api.analyze(argument_map, thesis=thesis, memory=memory)))
    else:
        api.write_template(argument_map, path, thesis=thesis, memory=memory)
    report(argument_map.notes)


def _moves(before: Map, after: Map, thesis: str | None, memory: float) -> str:
    """How the theses have moved. Inferring also shows whether the new numbers rule out a finding."""
    if after is before:
        return "No number has changed."
    try:
        analysis = api.analyze(after, numbers=False, thesis=thesis, memory=memory)
        old = api.beliefs(before, memory=memory)
    except LimitError as error:
        return f"The new beliefs are not computed: {error.message}."
    new = {key: analysis.statements[key].belief for key in analysis.theses if key in old}
    moved = sorted(new, key=lambda key: -abs(new[key] - old[key]))[:_THESES_SHOWN]
    return "\n".join(move(after, key, old[key], new[key]) for key in moved)


def move(argument_map: Map, key: str, old: float, new: float) -> str:
    statement = argument_map.statements[key]
    return f"{statement.text or statement.key}  belief {rounded(old)} -> {rounded(new)}"
