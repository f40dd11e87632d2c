"""Results into and out of the comments of a .dne file, with every other byte left alone."""

from collections.abc import Iterator, Mapping

from argodds_converters.documents import InputFile
from argodds_converters.networks.netica.reader import read
from argodds_converters.networks.netica.strings import with_results, without_results
from argodds_converters.networks.netica.syntax import Block, Field, parse
from argodds_converters.networks.text_files import QUOTED, Patch, insertion, patched, removal, require_results

_AFTER_COMMENT = ("whenchanged", "evidence", "value", "belief")  # as Netica orders a node's fields


def annotate(file: InputFile, results: Mapping[str, str]) -> str:
    text = with_results_added(file._replace(text=strip(file)), results)
    require_results(read(file._replace(text=text)), results)
    return text


def strip(file: InputFile) -> str:
    patches = []
    for node in parse(file)[1].nodes:
        if (comment := node.fields.get("comment")) and (literal := _literal(comment)):
            rest = without_results(literal)
            patches.append(removal(file.text, comment.start, comment.end) if rest is None else _swap(comment, rest))
    return patched(file.text, patches)


def with_results_added(file: InputFile, results: Mapping[str, str]) -> str:
    """The text of a file that had no results."""
    patches = []
    for node in parse(file)[1].nodes:
        if not (line := results.get(node.name)):
            continue
        if "comment" not in node.fields:
            patches.append(insertion(file.text, min(_followers(node)), f"comment = {with_results(None, line)};"))
        elif literal := _literal(node.fields["comment"]):
            patches.append(_swap(node.fields["comment"], with_results(literal, line)))
    return patched(file.text, patches)


def _followers(node: Block) -> Iterator[int]:
    yield from (node.fields[name].start for name in _AFTER_COMMENT if name in node.fields)
    yield from (block.start for block in node.blocks)
    yield node.close


def _literal(comment: Field) -> str:
    """The string that the field's value opens with, if there is one."""
    found = QUOTED.match(comment.value)
    return found[0] if found else ""


def _swap(comment: Field, literal: str) -> Patch:
    return Patch(comment.value_start, comment.value_start + len(_literal(comment)), literal)
