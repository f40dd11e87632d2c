"""A map with new numbers, as the text of the file that it came from."""

from dataclasses import replace
from pathlib import Path

from argodds.analysis import analyze
from argodds.analysis.model import max_cells
from argodds.compile import compile_map
from argodds_converters import argdown
from argodds_converters.argdown.reader import ArgdownSource
from argodds_converters.argdown.revising import revise
from argodds_converters.documents import InputFile, Written
from argodds_converters.formats import ARGDOWN, Format, MapModule
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import MeaningError, WriteError
from argodds_schemas.results import Analysis
from argodds_schemas.revisions import RevisedMap


def rewritten(revised: RevisedMap, analysis: Analysis | None, own: Format, path: Path | None, memory: float) -> Written:
    """Results that the file had are computed again, unless an analysis is given."""
    if own.is_network:
        return _exported(revised, analysis, own, path, memory)
    if own == ARGDOWN:
        return _patched(revised, analysis, memory)
    module: MapModule = own.load()
    if analysis is None and _has_results(revised.original, module):
        analysis = analyze(revised, Changes(), memory, 0.5, with_numbers=False)
    return module.write(revised, analysis)


def as_saved(argument_map: Map, written: Written) -> Map:
    """The map without the new numbers that could not be written into its file."""
    is_patched = isinstance(argument_map.source, ArgdownSource)
    if is_patched and isinstance(argument_map, RevisedMap) and any(n.kind == "not-written" for n in written.notes):
        return revise(argument_map.original, argument_map).map
    return argument_map


def _has_results(argument_map: Map, module: MapModule) -> bool:
    text = module.write(argument_map, None).text
    return module.strip(InputFile(text, "<input>")) != text


def _patched(revised: RevisedMap, analysis: Analysis | None, memory: float) -> Written:
    patched, notes, had_results = revise(revised.original, revised)
    if is_partial := any(note.kind == "not-written" for note in notes):
        try:
            compile_map(patched, Changes(), max_cells(memory))
        except MeaningError as error:
            reasons = " ".join(note.message for note in notes if note.kind == "not-written")
            raise WriteError(f"only some numbers can be written, and then {error.message}", fix=reasons) from None
    if (had_results and analysis is None) or (analysis and is_partial):  # results are those of the file as it is
        analysis = analyze(patched, analysis.supposed if analysis else Changes(), memory, 0.5, with_numbers=False)
    written = argdown.write(patched, analysis)
    return Written(written.text, (*notes, *written.notes))


def _exported(revised: RevisedMap, analysis: Analysis | None, own: Format, path: Path | None, memory: float) -> Written:
    """A network is exported anew. It may replace its file only if that is itself no more than an export."""
    from argodds.interop.importing import NetworkSource
    from argodds.interop.writing import convert

    source = revised.source
    assert isinstance(source, NetworkSource)
    name = Path(f"{source.network.title or source.network.name or 'map'}{own.extensions[0]}")

    def fresh(argument_map: Map, results: Analysis | None) -> Written:
        return convert(replace(argument_map, source=replace(source, file=None)), results, own, name, memory)

    file = source.file
    is_in_place = file and file.path and path and path.resolve() == file.path.resolve()
    if file and is_in_place and fresh(revised.original, None).text.split() != file.text.split():
        message = f"{path}: new numbers mean a new export, which would lose this file's layout or other details"
        raise WriteError(message, fix="Write to another file with -o.")
    return fresh(revised, analysis)
