"""Results in an existing .xdsl file: the last paragraph of a node's comment, or a property where that has no place."""

import re
from collections.abc import Iterator, Mapping

from argodds_converters.documents import InputFile
from argodds_converters.networks.assembly import RESULTS_MARK
from argodds_converters.networks.genie.reader import entries, node_elements, read
from argodds_converters.networks.genie.text import PARAGRAPH_BREAK, RESULTS_PARAGRAPH, encoded
from argodds_converters.networks.genie.writer import property_markup
from argodds_converters.networks.xml_source import RESULTS_KEY, Edit, Element, XmlSource, ascii_bytes, confirm

_RESULTS_PARAGRAPH = re.compile(RESULTS_PARAGRAPH.replace(r"[^\r", r"[^<\r").encode())  # it stops at markup, too


def annotate(file: InputFile, results: Mapping[str, str]) -> str:
    source = XmlSource(_stripped(file))
    shown = entries(source)
    annotated = source.patched(
        _addition(source, element, shown.get(name), results[name])
        for element in node_elements(source)
        if results.get(name := element.get("id", "")) and len(element)
    )
    confirm(read(annotated), results, file.name)
    return annotated.text


def strip(file: InputFile) -> str:
    return _stripped(file).text


def _addition(source: XmlSource, element: Element, entry: Element | None, line: str) -> Edit:
    paragraph = RESULTS_MARK + encoded(line)
    if entry is not None and len(entry):
        comment, position = entry.find("comment"), entry.find("position")
        if comment is None:
            return source.insertion(entry[-1] if position is None else position, f"<comment>{paragraph}</comment>")
        if (inside := source.spans[comment].inside) and not len(comment):
            return Edit(inside.stop, inside.stop, ascii_bytes(PARAGRAPH_BREAK + paragraph))
    return source.insertion(element[-1], property_markup(RESULTS_KEY, line))


def _stripped(file: InputFile) -> InputFile:
    source = XmlSource(file)
    return source.patched(_removals(source))


def _removals(source: XmlSource) -> Iterator[Edit]:
    for element in node_elements(source):
        yield from map(source.removal, element.iterfind(f"property[@id='{RESULTS_KEY}']"))
    for entry in entries(source).values():
        comment = entry.find("comment")
        if comment is None or len(comment) or RESULTS_MARK not in (comment.text or ""):
            continue
        inside = source.spans[comment].inside
        assert inside
        before = source.content[inside]
        after = _RESULTS_PARAGRAPH.sub(b"", before)
        is_all_ours = not after and before.startswith(RESULTS_MARK.encode())
        yield source.removal(comment) if is_all_ours else Edit(inside.start, inside.stop, after)
