"""arggraph XML, the format of the Microtexts corpus. Units of text make up claims, and some edges aim at edges."""

from argodds_converters.documents import InputFile
from argodds_converters.neighbors.graphs import Graph
from argodds_converters.neighbors.read_only import strip, write
from argodds_converters.networks.xml_source import Element, XmlSource
from argodds_schemas.graphs import distances
from argodds_schemas.maps import Map
from argodds_schemas.problems import listing

__all__ = ["read", "strip", "write"]

_LINKS = {"sup": ("RA", ""), "exa": ("RA", "Example"), "reb": ("CA", ""), "und": ("CA", "")}
_EDGE_TYPES = (*_LINKS, "add", "seg")


def read(file: InputFile) -> Map:
    xml, graph = XmlSource(file), Graph("arggraph", file.name)
    if xml.root.tag != "arggraph":
        raise xml.error(xml.root, "this is not an <arggraph>", "Leave out --format.")
    elements = _by_id(xml)
    edges = {kind: [each for each in xml.root.iter("edge") if each.get("type") == kind] for kind in _EDGE_TYPES}
    parts, additions = _sources(edges["seg"]), _sources(edges["add"], "id")
    position = {key: index for index, key in enumerate(elements)}
    segments: set[str] = set()
    for key, element in elements.items():
        place = xml.place(element)
        if element.tag == "adu":
            units = sorted(
                (each for each in distances(parts, [key]) if elements[each].tag == "edu"), key=position.__getitem__
            )
            segments.update(units)
            graph.add_node(key, "I", " ".join(xml.text(elements[each]).strip() for each in units), place)
        elif element.tag == "edge" and (kind := element.get("type")) in _LINKS:
            graph.add_node(key, *_LINKS[kind], place)
            graph.add_edge(key, element.get("trg", ""), place)
            for edge in map(elements.__getitem__, distances(additions, [key])):
                graph.add_edge(edge.get("src", ""), key, xml.place(edge))
    for edge in edges["add"]:
        if elements[edge.get("trg", "")].get("type") not in (*_LINKS, "add"):
            raise xml.error(
                edge, "this 'add' does not lead to an edge", "Aim it at the edge that it adds a premise to."
            )
    unread = [str(name) for name in xml.root.attrib if name != "id"]
    unread += ["type of each adu"] * any(each.get("type") for each in xml.root.iter("adu"))
    unread += [f"text {key}" for key, each in elements.items() if each.tag == "edu" and key not in segments]
    return graph.map(xml.root.get("id", ""), unread)


def _by_id(xml: XmlSource) -> dict[str, Element]:
    elements: dict[str, Element] = {}
    for element in xml.root.iter("edu", "joint", "adu", "edge"):
        key = element.get("id", "")
        if not key or elements.setdefault(key, element) is not element:
            raise xml.error(element, f"this <{element.tag!s}> has no id of its own", "Give it one that no other has.")
    for edge in xml.root.iter("edge"):
        if edge.get("type") not in _EDGE_TYPES:
            raise xml.error(
                edge, f"an edge cannot have the type '{edge.get('type', '')}'", f"The types are {listing(_EDGE_TYPES)}."
            )
        for end in ("src", "trg"):
            if edge.get(end) not in elements:
                raise xml.error(edge, f"this edge's '{end}' is no id in the file", "Correct it, or remove the edge.")
    return elements


def _sources(edges: list[Element], attribute: str = "src") -> dict[str, list[str]]:
    """By target, one attribute of each edge that leads to it."""
    sources: dict[str, list[str]] = {}
    for edge in edges:
        sources.setdefault(edge.get("trg", ""), []).append(edge.get(attribute, ""))
    return sources
