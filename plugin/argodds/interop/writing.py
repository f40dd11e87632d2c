"""A map, with or without results, as the text of any format."""

from dataclasses import replace
from pathlib import Path

from argodds.analysis import analyze
from argodds.interop.exporting import export, legal_ids, result_lines
from argodds.interop.importing import NetworkSource
from argodds.interop.restating import restated
from argodds.interop.supposing import in_new_terms
from argodds_converters import argdown
from argodds_converters.argdown import leftovers
from argodds_converters.argdown.composer import compose
from argodds_converters.argdown.reader import ArgdownSource
from argodds_converters.documents import InputFile, Written
from argodds_converters.formats import ARGDOWN, Format
from argodds_converters.neighbors.read_only import ReadOnlySource, refusal
from argodds_schemas.belief_networks import BeliefNetwork
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import LimitError, Note
from argodds_schemas.results import Analysis


def convert(argument_map: Map, analysis: Analysis | None, target: Format, path: Path | None, memory: float) -> Written:
    """For all but a map that goes back into its own map format, which needs no help."""
    source = argument_map.source
    if target.is_read_only:
        raise refusal(target.name)
    if isinstance(source, ReadOnlySource) and source.is_at(path):
        raise refusal(source.format)
    left_behind: tuple[Note, ...] = ()
    if getattr(source, "format", None) != target.family:
        left_behind = tuple(getattr(source, "left_behind", ()))
    if isinstance(source, ArgdownSource):
        left_behind = leftovers.left_behind(source.document, argument_map)
    if isinstance(source, NetworkSource):
        if source.file and source.format == target.name:
            is_supposed = analysis is not None and replace(analysis.supposed, thesis=None) != Changes()
            message = "the results are under what was supposed, but the file's own findings and tables are unchanged."
            notes = (Note("supposed", message),) if is_supposed else ()
            return Written(_annotated(source, source.file, analysis, target), notes)
        left_behind = tuple(note for note in source.network.notes if note.kind == "not-carried")
    written: Written
    if target.is_network:
        network = exported(argument_map, analysis, path, memory)
        written = target.load().write(network)
        left_behind += network.notes
    elif target == ARGDOWN:
        written = _as_argdown(argument_map, analysis, memory)
    else:
        written = target.load().write(argument_map, analysis)
    return Written(written.text, (*left_behind, *written.notes))


def exported(argument_map: Map, analysis: Analysis | None, path: Path | None, memory: float) -> BeliefNetwork:
    """An export always shows results, so that a colleague can confirm them."""
    notes = []
    try:
        analysis = analysis or analyze(argument_map, Changes(), memory, threshold=0.5, with_numbers=False)
    except LimitError as error:
        notes.append(Note("no-results", f"the nodes' comments have no results: {error.message}.", error.place))
    changes = analysis.supposed if analysis else Changes()
    network = export(argument_map, analysis, changes, memory, path.stem if path else "map")
    return replace(network, notes=(*network.notes, *notes))


def _annotated(source: NetworkSource, file: InputFile, analysis: Analysis | None, target: Format) -> str:
    if analysis is None:
        return file.text
    ids = source.node_ids
    spelled = {
        key: new if not ids[key].isascii() else ids[key] for key, new in zip(ids, legal_ids(ids.values()), strict=True)
    }
    return str(target.load().annotate(file, {ids[key]: line for key, line in result_lines(analysis, spelled).items()}))


def _as_argdown(argument_map: Map, analysis: Analysis | None, memory: float) -> Written:
    source = argument_map.source
    network = source.network if isinstance(source, NetworkSource) and not source.was_a_map else None
    said = restated(argument_map)
    composed = compose(said, network.title or network.name if network else getattr(source, "title", ""))
    notes = [*said.notes, *composed.notes]
    if network:
        nodes = network.nodes.values()
        has = {
            "the nodes' positions": any(node.box for node in nodes),
            "the states' titles": any(node.state_titles for node in nodes),
            "the network's comment": network.comment,
        }
        if lost := [what for what, is_there in has.items() if is_there]:
            notes.append(Note("not-carried", f"Argdown has no place for {' or '.join(lost)}."))
    if analysis is None:
        return Written(composed.text, tuple(notes))
    # The new text has ids of its own, so its results are taken from it.
    new_map = argdown.read(InputFile(composed.text, "<output>"))
    supposed = in_new_terms(analysis.supposed, argument_map, said, new_map, composed.keys)
    written = argdown.write(new_map, analyze(new_map, supposed, memory, analysis.threshold, False))
    return Written(written.text, (*notes, *written.notes))
