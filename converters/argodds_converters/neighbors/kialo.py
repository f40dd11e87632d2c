"""Kialo's text export: an outline of numbered claims, each for or against the one that its number continues."""

import re
from dataclasses import dataclass

from argodds_converters.documents import InputFile
from argodds_converters.neighbors.graphs import Graph
from argodds_converters.neighbors.read_only import strip, write
from argodds_schemas.maps import Map
from argodds_schemas.problems import Place, ReadError

__all__ = ["read", "strip", "write"]

_TYPES = {"pro": "RA", "con": "CA"}
_TITLE = re.compile(r"(?i)\s*Discussion Title:(.*)")
_NUMBERED = re.compile(
    r"(?i)\s*+(?P<number>[0-9]++(?:\.[0-9]++)*+)(?:\.|(?=\s++(?:pro|con|thesis):))"  # a dot, or else a label
    r"(?:\s++|$)(?:(?P<label>pro|con|thesis):)?(?P<text>.*)"
)
_REUSE = re.compile(r"(?i)-> See ([0-9][0-9.]*+)")
_ESCAPE = re.compile(r"\\([\\()\[\]*_])")


@dataclass
class _Claim:
    label: str
    lines: list[str]
    place: Place

    @property
    def text(self) -> str:
        return _ESCAPE.sub(r"\1", "\n".join(self.lines).strip())


def read(file: InputFile) -> Map:
    lines = re.split(r"\r\n|\r|\n", file.text.removeprefix("\ufeff"))
    claims, preface, has_sources = _claims(lines, file.name)
    originals = _originals(claims)
    graph = Graph("kialo", file.name)
    for number, claim in claims.items():
        if originals[number] == number:
            graph.add_node(number, "I", claim.text, claim.place)
        if claim.label in _TYPES:
            link = f"{number}-{claim.label}"
            graph.add_node(link, _TYPES[claim.label], "", claim.place)
            graph.add_edge(originals[number], link, claim.place)
            graph.add_edge(link, originals[_parent(number)], claim.place)
    title = _TITLE.match(preface[0]) if preface else None
    unread = ["introduction"] * (len(preface) > bool(title)) + ["sources"] * has_sources
    return graph.map(_ESCAPE.sub(r"\1", title[1].strip()) if title else "", unread)


def _claims(lines: list[str], file_name: str) -> tuple[dict[str, _Claim], list[str], bool]:
    """The claims by their numbers, the lines before them, and whether a list of sources follows."""
    claims: dict[str, _Claim] = {}
    preface: list[str] = []
    open_lines, has_sources = preface, False
    for index, line in enumerate(lines):
        match = _NUMBERED.match(line)
        if match and _starts_a_claim(match, lines, index, claims):
            number, place = match["number"], Place(file_name, index + 1, 1, line)
            claim = _Claim((match["label"] or "").lower(), open_lines := [match["text"]], place)
            _check(number, claim, claims)
            claims[number] = claim
        elif claims and line.strip() == "Sources:" and not lines[index - 1].strip():
            open_lines, has_sources = [], True
        else:
            open_lines.append(line)
    if not claims:
        raise ReadError(f"{file_name}: has no claims", fix="A Kialo export has a line '1. ' with its thesis.")
    return claims, [line for line in preface if line.strip()], has_sources


def _starts_a_claim(match: re.Match[str], lines: list[str], index: int, claims: dict[str, _Claim]) -> bool:
    """A claim over several lines may hold a numbered list of its own."""
    number = match["number"]
    if match["label"] or not claims or _parent(number) in claims:
        return True
    has_a_child = any(
        line.lstrip().startswith((f"{number}.1. ", f"{number}.1 ")) for line in lines[index + 1 : index + 2]
    )
    return "." not in number and number not in claims and (has_a_child or not lines[index - 1].strip())


def _check(number: str, claim: _Claim, claims: dict[str, _Claim]) -> None:
    if number in claims:
        fix = "Give each claim a number of its own."
        raise ReadError(f"two claims have the number {number}", claim.place, fix, [claims[number].place])
    if claim.label in _TYPES and _parent(number) not in claims:
        fix = "A claim's number continues that of a claim above it: 1.2.1 stands below 1.2."
        raise ReadError(f"there is no claim above for {number} to bear on", claim.place, fix)
    if not claim.label and "." in number:
        raise ReadError(f"the claim {number} takes no side", claim.place, "Start it with 'Pro:', 'Con:' or 'Thesis:'.")


def _originals(claims: dict[str, _Claim]) -> dict[str, str]:
    """For each number, that of the claim that it reuses, or else itself."""
    originals: dict[str, str] = {}
    for start in claims:
        chain: dict[str, None] = {}
        number = start
        while number not in originals and (reuse := _REUSE.fullmatch(claims[number].text)):
            chain[number] = None
            place, number = claims[number].place, reuse[1].rstrip(".")
            if number not in claims or number in chain:
                raise ReadError(f"there is no claim {number} to reuse", place, "Write the claim's text in its place.")
        originals |= dict.fromkeys([*chain, number], originals.get(number, number))
    return originals


def _parent(number: str) -> str:
    return number.rpartition(".")[0]
