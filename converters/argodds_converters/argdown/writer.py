"""Results into the author's own file. No output is returned until it has been read again as the same map."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from argodds_converters.argdown import annotations
from argodds_converters.argdown.annotations import Edit
from argodds_converters.argdown.document import Document, Element
from argodds_converters.argdown.halving import accept_by_halving
from argodds_converters.argdown.parser import parse
from argodds_converters.argdown.reader import ArgdownSource
from argodds_converters.documents import Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import LimitError, Note, ReadError, WriteError
from argodds_schemas.results import Analysis, rounded

_MAX_READINGS = 32  # of the whole file, so that no number of hazards makes writing quadratic


class _Annotation(NamedTuple):
    """The results of one statement or link, and the element that should carry them."""

    element: int  # its index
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
    twins = _twins(source.document, clean)

    wanted = list(_annotations(argument_map, source, analysis))
    by_element: dict[int, dict[str, str]] = defaultdict(dict)
    for each in wanted:
        by_element[each.element] |= each.results
    edits = {index: annotations.insertion(clean, twins[index], results) for index, results in by_element.items()}
    safe = _safe_edits(clean, [edit for edit in edits.values() if edit])
    placed = set(safe)
    homeless = [each for each in wanted if edits[each.element] not in placed]
    placed_links = {each.link for each in wanted if each.link and edits[each.element] in placed}
    homeless = [each for each in homeless if each.link not in placed_links]

    referable = [each for each in homeless if _fits_trailer(argument_map, source, each)]
    references = _references(source, referable)
    trailer = [annotations.trailer(clean, references.values())] if references else []
    if trailer and not _is_safe(clean, safe + trailer, [element.title for element, _ in references.values()]):
        trailer, referable = [], []
    in_trailer = {(each.statement, each.link) for each in referable}
    notes = [_note(argument_map, each) for each in homeless if (each.statement, each.link) not in in_trailer]
    return Written(annotations.apply(clean_text, safe + trailer), tuple(notes))


def _twins(annotated: Document, clean: Document) -> dict[int, Element]:
    """The clean text's element for each of the annotated text's, whose indices count those of a trailer too."""
    own, twins = annotations.own_elements(annotated), annotations.own_elements(clean)
    if len(own) != len(twins) or annotated.reconstructions.keys() != clean.reconstructions.keys():
        fix = "Move that part of the map above the comment '<!-- argodds: results ...', or run 'argodds strip' first."
        message = f"{clean.source.file.name}: the results at the end of the file stand in the middle of an argument"
        raise WriteError(message, fix=fix)
    return {each.index: twin for each, twin in zip(own, twins, strict=True)}


def _annotations(argument_map: Map, source: ArgdownSource, analysis: Analysis) -> Iterator[_Annotation]:
    text = source.document.source
    if analysis.statements.keys() != argument_map.statements.keys():
        raise WriteError("these results are of another map", fix="Pass the analysis of the map that is being written.")
    for key, statement in analysis.statements.items():
        lines = source.statement_lines[key]
        line = next((line for line in lines if text.raw_span(line.start, line.start)), lines[0])
        results = {"belief": rounded(statement.belief)}
        if statement.thesis != key and (sensitivity := statement.shown_sensitivity()):
            results["sensitivity"] = sensitivity
        yield _Annotation(line.index, results, key)
    for link in analysis.links:
        if link.bayes_factor is not None:
            factor = ".inf" if math.isinf(link.bayes_factor) else rounded(link.bayes_factor, certain_at_one=False)
            owner = argument_map.links[link.id].argument or link.premises[0]
            for line in source.link_lines[link.id]:
                yield _Annotation(line.index, {"bayes_factor": factor}, owner, link.id)


def _fits_trailer(argument_map: Map, source: ArgdownSource, annotation: _Annotation) -> bool:
    """A trailer needs a title to refer to, and a link's id must not quote the text of an included file."""
    if annotation.link:
        link = argument_map.links[annotation.link]
        target = source.statement_lines[argument_map.links[link.target].target if link.at_link else link.target][0]
        if not (target.is_titled or source.document.source.raw_span(target.start, target.start)):
            return False
    return annotations.can_refer_to(source.statement_lines[annotation.statement][0])


def _references(source: ArgdownSource, referable: list[_Annotation]) -> dict[str, tuple[Element, dict[str, str]]]:
    """What the trailer says of each statement."""
    references: dict[str, tuple[Element, dict[str, str]]] = {}
    factors: dict[str, dict[str, str]] = defaultdict(dict)
    for each in referable:
        results = references.setdefault(each.statement, (source.statement_lines[each.statement][0], {}))[1]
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


def _safe_edits(clean: Document, candidates: list[Edit]) -> list[Edit]:
    if not candidates:
        return []
    return accept_by_halving(candidates, lambda edits: _is_safe(clean, edits, []), _MAX_READINGS)[0]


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
    except (ReadError, LimitError):
        return False


def _meaning(element: Element) -> tuple[object, ...]:
    parent = element.parent and element.parent.index
    return element.kind, element.title, element.text, element.tags, element.rules, parent, element.relation
