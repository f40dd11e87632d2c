"""Results into the author's own file. No output is returned until it has been read again and found to be the same map."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from argodds_converters.argdown import annotations
from argodds_converters.argdown.annotations import Edit
from argodds_converters.argdown.document import Document, Element
from argodds_converters.argdown.parser import parse
from argodds_converters.argdown.reader import ArgdownSource
from argodds_converters.documents import Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, ReadError, WriteError
from argodds_schemas.results import Analysis, rounded

_ROUNDING_NOISE = 1e-10  # a smaller sensitivity would differ from one machine to the next


class _Annotation(NamedTuple):
    """The results of one statement or link, and the element that should carry them."""

    index: int
    results: dict[str, str]
    statement: str  # whose reference in the trailer takes them if that element cannot
    link: str | None = None


def write(argument_map: Map, analysis: Analysis | None) -> Written:
    source = argument_map.source
    if not isinstance(source, ArgdownSource):
        raise WriteError("only a map that was read from Argdown can be written as Argdown in this version")
    file = source.document.source.file
    if analysis is None:
        return Written(file.text)
    clean_text = annotations.stripped(source.document)
    clean = source.document if clean_text == file.text else parse(file._replace(text=clean_text))
    # The elements of a trailer are gone from the clean text, so the others are matched by their order.
    twins = dict(
        zip(
            (each.index for each in annotations.own_elements(source.document)),
            annotations.own_elements(clean),
            strict=True,
        )
    )

    wanted = list(_annotations(argument_map, source, analysis))
    by_element: dict[int, dict[str, str]] = defaultdict(dict)
    for each in wanted:
        by_element[each.index] |= each.results
    edits = {index: annotations.insertion(clean, twins[index], results) for index, results in by_element.items()}
    safe = _safe_edits(clean, [], [edit for edit in edits.values() if edit])
    placed = set(safe)
    homeless = [each for each in wanted if edits[each.index] not in placed]
    placed_links = {each.link for each in wanted if each.link and edits[each.index] in placed}
    homeless = [each for each in homeless if each.link not in placed_links]

    references = _references(source, homeless)
    trailer = [annotations.trailer(clean, references.values())] if references else []
    if trailer and not _is_safe(clean, safe + trailer, [element.title for element, _ in references.values()]):
        trailer, references = [], {}
    notes = [_note(argument_map, each) for each in homeless if each.statement not in references]
    return Written(annotations.apply(clean_text, safe + trailer), tuple(notes))


def _annotations(argument_map: Map, source: ArgdownSource, analysis: Analysis) -> Iterator[_Annotation]:
    text = source.document.source
    if analysis.statements.keys() != argument_map.statements.keys():
        raise WriteError("these results are of another map", fix="Pass the analysis of the map that is being written.")
    for key, statement in analysis.statements.items():
        lines = source.statement_lines[key]
        line = next((line for line in lines if text.raw_span(line.start, line.start)), lines[0])
        results = {"belief": rounded(statement.belief)}
        if statement.thesis != key and statement.sensitivity is not None:
            sensitivity = statement.sensitivity if abs(statement.sensitivity) > _ROUNDING_NOISE else 0.0
            results["sensitivity"] = rounded(round(sensitivity, 14))
        yield _Annotation(line.index, results, key)
    for link in analysis.links:
        if link.bayes_factor is not None:
            factor = ".inf" if math.isinf(link.bayes_factor) else rounded(link.bayes_factor, certain_at_one=False)
            owner = argument_map.links[link.id].argument or link.premises[0]
            for line in source.link_lines[link.id]:
                yield _Annotation(line.index, {"bayes_factor": factor}, owner, link.id)


def _references(source: ArgdownSource, homeless: list[_Annotation]) -> dict[str, tuple[Element, dict[str, str]]]:
    """What the trailer says of each statement that it can refer to."""
    references: dict[str, tuple[Element, dict[str, str]]] = {}
    factors: dict[str, dict[str, str]] = defaultdict(dict)
    for each in homeless:
        element = source.statement_lines[each.statement][0]
        if annotations.can_refer_to(element):
            results = references.setdefault(each.statement, (element, {}))[1]
            if each.link:
                factors[each.statement][annotations.quoted(each.link)] = each.results["bayes_factor"]
            else:
                results |= each.results
    for statement, by_link in factors.items():
        pairs = ", ".join(f"{link}: {factor}" for link, factor in by_link.items())
        references[statement][1]["bayes_factors"] = f"{{{pairs}}}"
    return references


def _note(argument_map: Map, annotation: _Annotation) -> Note:
    subject = argument_map.links[annotation.link] if annotation.link else argument_map.statements[annotation.statement]
    results = ", ".join(f"{name} {value}" for name, value in annotation.results.items())
    return Note("no-room", f"results cannot be written here safely, nor under a title: {results}.", subject.place)


def _safe_edits(clean: Document, accepted: list[Edit], candidates: list[Edit]) -> list[Edit]:
    """The accepted edits and all candidates that can join them. Halving finds the few that cannot."""
    if not candidates or _is_safe(clean, accepted + candidates, []):
        return accepted + candidates
    if len(candidates) == 1:
        return accepted
    half = len(candidates) // 2
    return _safe_edits(clean, _safe_edits(clean, accepted, candidates[:half]), candidates[half:])


def _is_safe(clean: Document, edits: list[Edit], trailer_titles: list[str]) -> bool:
    """Whether the edited file reads as the same map, and strips back to the same text."""
    file = clean.source.file
    try:
        edited = parse(file._replace(text=annotations.apply(file.text, edits)))
        count = len(clean.elements)
        return (
            list(map(_meaning, edited.elements[:count])) == list(map(_meaning, clean.elements))
            and [each.title for each in edited.elements[count:] if each.data] == trailer_titles
            and annotations.stripped(edited) == file.text
        )
    except ReadError:
        return False


def _meaning(element: Element) -> tuple[object, ...]:
    parent = element.parent and element.parent.index
    return element.kind, element.title, element.text, element.tags, element.rules, parent, element.relation
