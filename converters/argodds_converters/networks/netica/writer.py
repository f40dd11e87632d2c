"""New .dne and .cas files."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from argodds_converters.documents import InputFile, Written
from argodds_converters.networks.assembly import FIELD_PREFIX
from argodds_converters.networks.netica.annotation import with_results_added
from argodds_converters.networks.netica.reader import HELPER_SET
from argodds_converters.networks.netica.strings import literal_of, shielded
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.problems import Note, listing

_CHARACTER_WIDTH = 6  # in pixels, of Arial at 9 points
_MARGIN = 60
_NO_BOX = (0, 0, 0, 0)


def write(network: BeliefNetwork) -> Written:
    nodes = network.nodes.values()
    helpers = [node.id for node in nodes if node.is_helper]
    lines = ["// ~->[DNET-1]->~", "", f"bnet {network.name} {{", "AutoCompile = TRUE;", "autoupdate = TRUE;"]
    lines += [*_descriptions(network.title, network.comment, network.fields), "", *_picture(network), ""]
    for height, node in enumerate(nodes, 1):
        lines += [f"node {node.id} {{", *(f"\t{line}" for line in _node(node, network, height)), ""]
    if helpers:
        lines.append(f"NodeSet {HELPER_SET} {{Nodes = {_list(helpers)};}};")
    plain = InputFile("\n".join([*lines, "};", ""]), network.name)
    text = with_results_added(plain, {node.id: node.results for node in nodes})
    broken = [node.id for node in nodes if "\n" in node.title]
    note = Note("not-carried", f"line breaks will read back as spaces in the titles of {listing(broken)}.")
    return Written(text, (note,) if broken else ())


def cases(network: BeliefNetwork) -> str:
    """A case file with one case: the findings. With no finding, every node is listed as unknown."""
    nodes = [node for node in network.nodes.values() if node.finding is not None] or list(network.nodes.values())
    rows = [["IDnum", *(node.id for node in nodes)], ["1", *(node.finding or "*" for node in nodes)]]
    return "".join(f"{line}\n" for line in ["// ~->[CASE-1]->~", "", *map("\t".join, rows)])


def _picture(network: BeliefNetwork) -> Iterator[str]:
    boxes = [node.box or _NO_BOX for node in network.nodes.values()]
    right = max([1080, *(x + width // 2 + _MARGIN for x, _, width, _ in boxes)])
    bottom = max([720, *(y + height // 2 + _MARGIN for _, y, _, height in boxes)])
    yield "visual V1 {"
    yield "\tdefdispform = BELIEFBARS;"
    yield "\tnodelabeling = TITLE;"
    yield '\tnodefont = font {shape= "Arial"; size= 9;};'
    yield '\tlinkfont = font {shape= "Arial"; size= 9;};'
    yield "\twindowposn = (20, 20, 1100, 740);"
    yield "\tresolution = 72;"
    yield f"\tdrawingbounds = ({right}, {bottom});"
    yield "\tshowpagebreaks = FALSE;"
    yield "\tusegrid = TRUE;"
    yield "\tgridspace = (6, 6);"
    if any(node.is_helper for node in network.nodes.values()):
        yield f"\tNodeSet {HELPER_SET} {{Color = 0x00DCE6F0;}};"
    yield "\t};"


def _node(node: Node, network: BeliefNetwork, height: int) -> Iterator[str]:
    x, y, width, _ = node.box or _NO_BOX
    yield from ("kind = NATURE;", "discrete = TRUE;", "chance = CHANCE;", f"states = {_list(node.states)};")
    if node.state_titles:
        yield f"statetitles = {_list(map(literal_of, node.state_titles))};"
    yield f"parents = {_list(node.parents)};"
    yield from _table(node, network)
    title = _wrapped(node.title, max(24, width // _CHARACTER_WIDTH))
    yield from _descriptions(title, shielded(node.comment), node.fields)
    if node.finding is not None:
        yield f"evidence = {node.finding};"
    yield from ("visual V1 {", f"\tcenter = ({x}, {y});", f"\theight = {height};", "\t};", "};")


def _table(node: Node, network: BeliefNetwork) -> Iterator[str]:
    """One flat list, with a row on each line, labelled as Netica labels it."""
    yield "probs = "
    yield f"\t// {' '.join(node.states)}" + (f"  // {' '.join(node.parents)}" if node.parents else "")
    labels = product(*(network.nodes[parent].states for parent in node.parents))
    for number, (row, label) in enumerate(zip(node.table.tolist(), labels, strict=True), 1):
        opening, closing = "(" if number == 1 else " ", ");" if number == len(node.table) else ","
        numbers = ", ".join(repr(cell).removesuffix(".0") for cell in row)
        yield f"\t  {opening}{numbers}{closing}" + (f"  // {' '.join(label)}" if label else "")


def _descriptions(title: str, comment: str, fields: Mapping[str, str]) -> Iterator[str]:
    if title:
        yield f"title = {literal_of(title)};"
    if comment:
        yield f"comment = {literal_of(comment)};"
    if fields:
        yield "user U1 {"
        yield from (f"\t{FIELD_PREFIX}{name} = {literal_of(value)};" for name, value in fields.items())
        yield "\t};"


def _wrapped(title: str, width: int) -> str:
    """The title with line breaks in place of some single spaces, so that reading undoes them exactly."""
    words = title.split(" ")
    pieces, length = [words[0]], len(words[0])
    for word in words[1:]:
        is_break = word and pieces[-1] and length + 1 + len(word) > width
        pieces += "\n" if is_break else " ", word
        length = len(word) if is_break else length + 1 + len(word)
    return "".join(pieces)


def _list(entries: Iterable[str]) -> str:
    return f"({', '.join(entries)})"
