"""From a network to a new .xdsl file."""

from collections.abc import Iterable, Iterator, Mapping

from argodds_converters.documents import Written
from argodds_converters.networks import xml_source
from argodds_converters.networks.assembly import FIELD_PREFIX, RESULTS_MARK
from argodds_converters.networks.genie.text import CASE_NAME, PARAGRAPH_BREAK, encoded
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.problems import Note, listing

_COLORS = ("e5f6f7", "000080")  # the interior and the outline, as GeNIe has them
_HELPER_COLORS = ("eeeeee", "808080")


def write(network: BeliefNetwork) -> Written:
    root = f'smile version="1.0" id="{_attribute(network.name)}" numsamples="10000" discsamples="10000"'
    lines = [xml_source.DECLARATION, *_element(root, _contents(network)), ""]
    return Written("\n".join(lines), tuple(_notes(network)))


def _notes(network: BeliefNetwork) -> Iterator[Note]:
    if found := [f"{node.id} = {node.finding}" for node in network.nodes.values() if node.finding is not None]:
        message = f"findings are not active when GeNIe opens a file. Apply the case '{CASE_NAME}' to enter"
        yield Note("findings", f"{message} {listing(found)}.")
    if titled := [node.id for node in network.nodes.values() if node.state_titles not in ((), node.states)]:
        yield Note("state-titles", f"GeNIe shows states by id, so their titles are in a property of {listing(titled)}.")


def _contents(network: BeliefNetwork) -> Iterator[str]:
    nodes = network.nodes.values()
    if network.fields:
        yield from _element("properties", _fields(network.fields))
    yield from _element("nodes", (line for node in nodes for line in _element(f'cpt id="{node.id}"', _model(node))))
    if found := [f'<evidence node="{node.id}" state="{node.finding}" />' for node in nodes if node.finding is not None]:
        yield from _element("cases", _element(f'case name="{CASE_NAME}"', found))
    picture = [f"<comment>{encoded(network.comment)}</comment>"] if network.comment else []
    picture += (line for node in nodes for line in _element(f'node id="{node.id}"', _entry(node)))
    genie = f'genie version="1.0" app="argodds" name="{_attribute(network.title or network.name)}"'
    yield from _element("extensions", _element(genie, picture))


def _model(node: Node) -> Iterator[str]:
    yield from (f'<state id="{state}" />' for state in node.states)
    if node.parents:
        yield f"<parents>{' '.join(node.parents)}</parents>"
    yield f"<probabilities>{xml_source.table_text(node)}</probabilities>"
    if node.state_titles:
        yield property_markup(xml_source.STATE_TITLES_KEY, xml_source.state_titles_text(node))
    yield from _fields(node.fields)


def _entry(node: Node) -> Iterator[str]:
    assert node.box
    x, y, width, height = node.box
    left, top = x - width // 2, y - height // 2
    interior, outline = _HELPER_COLORS if node.is_helper else _COLORS
    yield f"<name>{encoded(node.title or node.id)}</name>"
    yield f'<interior color="{interior}" />'
    yield f'<outline color="{outline}" />'
    yield '<font color="000000" name="Arial" size="8" />'
    yield f"<position>{left} {top} {left + width} {top + height}</position>"
    paragraphs = [encoded(node.comment), node.results and RESULTS_MARK + encoded(node.results)]
    if any(paragraphs):
        yield f"<comment>{PARAGRAPH_BREAK.join(filter(None, paragraphs))}</comment>"
    yield f'<barchart active="true" width="{width}" height="{height}" />'


def _fields(fields: Mapping[str, str]) -> Iterator[str]:
    return (property_markup(FIELD_PREFIX + key, value) for key, value in fields.items())


def property_markup(key: str, value: str) -> str:
    return f'<property id="{key}">{encoded(value)}</property>'


def _attribute(text: str) -> str:
    return encoded(text).replace('"', "&quot;").replace("\t", "&#9;")


def _element(opening: str, lines: Iterable[str]) -> list[str]:
    return [f"<{opening}>", *(f"\t{line}" for line in lines), f"</{opening.partition(' ')[0]}>"]
