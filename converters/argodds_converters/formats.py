"""The table of formats. Other packages add to it with a `Format` under the entry point `argodds.formats`."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol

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

    def load(self) -> Any:
        return import_module(self.module)


_XML = r"\A(?=\s*<)(?s:.*?)"
_NETWORKS = "argodds_converters.networks"
ARGDOWN = Format("argdown", (".argdown", ".ad", ".adown", ".argdn"), "argodds_converters.argdown")
BUILT_IN = (
    ARGDOWN,
    Format("xdsl", (".xdsl",), f"{_NETWORKS}.genie", True, rf"{_XML}<smile\b"),
    Format("xmlbif", (".xmlbif", ".xml", ".bifxml", ".xbif"), f"{_NETWORKS}.xmlbif", True, rf"{_XML}<(?i:X?BIF)\b"),
    Format("dne", (".dne", ".dnet"), f"{_NETWORKS}.netica", True, r"~->\[DNET-1\]->~|^\s*bnet\s+\w+\s*\{"),
    Format("bif", (".bif",), f"{_NETWORKS}.bif", True, r"^\s*network\s+[^\s{]+\s*\{"),
    Format("net", (".net",), f"{_NETWORKS}.hugin", True, r"^\s*net\s*\{"),
    Format("aif", (".json", ".aif"), "argodds_converters.aif", signature=r'\A\s*\{\s*"'),
    Format("xaif", (".xaif",), "argodds_converters.aif.xaif"),
)
_ALIASES = {"netica": "dne", "genie": "xdsl", "hugin": "net"}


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
    start = content[:_SNIFFED].removeprefix("\ufeff")
    for each in formats() if content else ():
        if each.signature and re.search(each.signature, start, re.MULTILINE):
            return each
    found = ARGDOWN if extension in _PLAIN_TEXT else next((f for f in formats() if extension in f.extensions), None)
    return found or _unknown(f"{path}: no format has the extension '{extension}'")


def _unknown(problem: str) -> Format:
    known = ", ".join(f"{each.name} ({each.extensions[0]})" for each in formats())
    raise ReadError(problem, fix=f"Use the extension or the name of one of: {known}.")
