"""The table of formats. Other packages add to it with a `Format` under the entry point `argodds.formats`."""

import json
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from os.path import abspath
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Protocol

from argodds_converters.documents import InputFile, Written
from argodds_schemas.belief_networks import BeliefNetwork
from argodds_schemas.maps import Map
from argodds_schemas.problems import ReadError
from argodds_schemas.results import Analysis

_PLAIN_TEXT = ("", ".txt", ".md")
_SNIFFED = 8192  # characters


class MapModule(Protocol):
    def read(self, file: InputFile) -> Map: ...
    def write(self, argument_map: Map, analysis: Analysis | None) -> Written: ...
    def strip(self, file: InputFile) -> str: ...


class NetworkModule(Protocol):
    def read(self, file: InputFile) -> BeliefNetwork: ...
    def write(self, network: BeliefNetwork) -> Written: ...
    def annotate(self, file: InputFile, results: Mapping[str, str]) -> str: ...
    def strip(self, file: InputFile) -> str: ...


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    module: str  # a NetworkModule if `is_network`, and else a MapModule
    is_network: bool = False
    signature: str | None = None  # a pattern that only this format has near the start of a file
    is_read_only: bool = False

    @property
    def family(self) -> str:
        """A dialect keeps what the files of its format hold."""
        return AIF.name if self in (AIFDB, XAIF) else self.name

    def load(self) -> Any:
        return import_module(self.module)


def _neighbor(name: str, signature: str | None = None) -> Format:
    module = f"argodds_converters.neighbors.{name.replace('-', '_')}"
    return Format(name, (), module, signature=signature, is_read_only=True)


_XML = r"\A(?=\s*<)(?s:.*?)"
_NETWORKS = "argodds_converters.networks"
ARGDOWN = Format("argdown", (".argdown", ".ad", ".adown", ".argdn"), "argodds_converters.argdown")
AIF = Format("aif", (".json", ".aif"), "argodds_converters.aif")  # a file keeps its dialect
AIFDB = Format("aifdb", AIF.extensions, "argodds_converters.aif.aifdb")
XAIF = Format("xaif", (".xaif",), "argodds_converters.aif.xaif")
BUILT_IN = (
    ARGDOWN,
    AIF,
    AIFDB,
    XAIF,
    _neighbor("kialo", r"\A\s*(?i:Discussion Title):|^\d+\.1\.? (?i:Pro|Con): "),
    _neighbor("arggraph", r"\A<arggraph(?:\s+[\w:]+\s*=|\s*>\s*<[ea!]|\s*/>)"),
    _neighbor("sadface"),
    _neighbor("arguebuf"),
    _neighbor("argdown-json"),
    Format("xdsl", (".xdsl",), f"{_NETWORKS}.genie", True, rf"{_XML}<smile\b"),
    Format("xmlbif", (".xmlbif", ".xml", ".bifxml", ".xbif"), f"{_NETWORKS}.xmlbif", True, rf"{_XML}<(?i:X?BIF)\b"),
    Format("dne", (".dne", ".dnet"), f"{_NETWORKS}.netica", True, r"~->\[DNET-1\]->~|^\s*bnet\s+\w+\s*\{"),
    Format("bif", (".bif",), f"{_NETWORKS}.bif", True, r"^\s*network\s+[^\s{]+\s*\{"),
    Format("net", (".net",), f"{_NETWORKS}.hugin", True, r"^\s*net\s*\{"),
)
_ALIASES = {"netica": "dne", "genie": "xdsl", "hugin": "net", "aif": "aifdb", "ova2": "aif", "ova3": "xaif"}

_AS_ATTACKS = "Write each attack in Argdown: [b] on one line, and '  - [a]' below it."
# By extension: what the format is called, how its files start, and what to do.
_REFUSED = {
    ".aml": (
        "Araucaria's AML",
        r"<ARG>\s*<(?:\?Araucaria|SCHEMESET|TEXT>|EDATA>|AU>)",
        "Use the map's AIF JSON. AIFdb has the Araucaria corpus in that format.",
    ),
    ".apx": ("ASPARTIX's apx", r"(?:%.*+\s*+)*+(?:arg|att)\([^()\n]++\)\.", _AS_ATTACKS),
    ".tgf": ("the Trivial Graph Format (tgf)", r"(?:\w++[ \r]*+\n)++#[ \r]*+(?:\n|\Z)", _AS_ATTACKS),
}
# Blanks, and all that may stand before the root of an XML file.
_PREAMBLE = r"(?s)\ufeff?(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+"
_JSON_OBJECT = r'\{\s*+["}]'
_AIFDB_START = r'\{\s*"nodes"\s*:\s*\[\s*\{\s*"nodeID"'
# The JSON formats beside AIF, and words of which each of their files has one.
_JSON_WORDS = {
    "argdown-json": ('"equivalence-class"', '"argument-description"'),
    "arguebuf": ('"atom"', '"schemaVersion"', '"schema_version"'),
    "sadface": ('"source_id"', '"analyst_name"'),
}


def formats() -> Iterator[Format]:
    """Every format. Other packages are only searched once the built-in formats have been passed over."""
    yield from BUILT_IN
    from importlib.metadata import entry_points

    for entry in entry_points(group="argodds.formats"):
        yield entry.load()


def choose_format(path: Path | None, name: str | None = None, content: str = "") -> Format:
    """The format of that name, else the one that the content shows, else the one that the extension stands for."""
    extension = path.suffix.lower() if path else ""
    if name is not None:
        wanted = _ALIASES.get(name.lower(), name.lower().removeprefix("."))
        found = next((each for each in formats() if wanted == each.name or f".{wanted}" in each.extensions), None)
        return found or _unknown(f"there is no format '{name}'")
    if extension == ".neta":
        fix = "In Netica, choose File > Save As with the type .dne. Netica opens .dne files too."
        raise ReadError(f"{path}: .neta is Netica's binary format, which is not public", fix=fix)
    if extension in ARGDOWN.extensions:
        return ARGDOWN
    if content and (shown := _shown_by(content, path)):
        return shown
    if extension in _REFUSED:
        _refuse(extension, path)
    found = ARGDOWN if extension in _PLAIN_TEXT else next((f for f in formats() if extension in f.extensions), None)
    return found or _unknown(f"{path}: no format has the extension '{extension}'")


def choose_output(path: Path | None, name: str | None, own: str | None, origin: Path | None) -> Format:
    """The format to write a map in, which was read in the format `own` from the file `origin`.

    xAIF is often named .json, so AIF keeps its dialect unless a name, or a change from .xaif, asks for AIFdb JSON.
    A file that is written in its own format under its own name, here or in another folder, keeps its dialect too.
    """
    target = choose_format(path, name or (None if path else own))
    if own != AIF.name or target not in (AIF, AIFDB):
        return target
    if not name:
        return AIFDB if path and origin and origin.suffix.lower() in XAIF.extensions else AIF
    is_same_file = path and origin and (path == origin or Path(abspath(origin)).parts[-len(path.parts) :] == path.parts)
    return AIF if name == own and is_same_file else target


def _shown_by(content: str, path: Path | None) -> Format | None:
    preamble = re.match(_PREAMBLE, content)
    begin = preamble.end() if preamble else 0
    if re.compile(_JSON_OBJECT).match(content, begin):
        name = _json_format(content, begin)
        return next(each for each in BUILT_IN if each.name == name)
    for extension, (_, pattern, _) in _REFUSED.items():
        if re.compile(pattern).match(content, begin):
            _refuse(extension, path)
    starts = content[begin : begin + _SNIFFED], content[:_SNIFFED].removeprefix("\ufeff")
    for each in formats():
        if each.signature and any(re.search(each.signature, start, re.MULTILINE) for start in starts):
            return each
    return None


def _json_format(content: str, begin: int) -> str:
    """Keys may come in any order, so the whole file counts. It is only parsed if it might be something but AIF."""
    if re.compile(_AIFDB_START).match(content, begin):
        return "aif"
    hinted = next((name for name, words in _JSON_WORDS.items() if any(word in content for word in words)), None)
    if hinted is None:
        return "aif"
    try:
        top, _ = json.JSONDecoder(strict=False).raw_decode(content, begin)
    except (ValueError, RecursionError):
        return hinted  # whose reader says what is wrong
    nodes = top.get("nodes")
    if "AIF" in top or "aif" in top:
        return "aif"
    if isinstance(nodes, list):
        types = {str(node.get("type")).lower() for node in nodes if isinstance(node, dict)}
        is_empty_sadface = not nodes and hinted == "sadface"
        return "sadface" if "atom" in types or is_empty_sadface else "aif"
    if nodes is None and "statements" in top:
        return "argdown-json"
    return "arguebuf" if nodes is not None or hinted == "arguebuf" else "aif"


def _refuse(extension: str, path: Path | None) -> NoReturn:
    name, _, fix = _REFUSED[extension]
    raise ReadError(f"{path or '<input>'}: {name} is a format that argodds does not read or write", fix=fix)


def _unknown(problem: str) -> Format:
    known = ", ".join(each.name + f" ({each.extensions[0]})" if each.extensions else each.name for each in formats())
    raise ReadError(problem, fix=f"Use the extension or the name of one of: {known}.")
