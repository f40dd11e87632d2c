"""What `argdown json` exports. It is put back into Argdown, line for line, so that it means what its file did.

The export has each line with its position and data, and a list of relations. It lacks the front matter, and the sign
at the start of each line, which is found from that list.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from argodds_converters import argdown
from argodds_converters.aif.json_text import JsonFile
from argodds_converters.argdown import escaping
from argodds_converters.documents import InputFile
from argodds_converters.keys import LINK_KEYS, is_relevant
from argodds_converters.neighbors.read_only import ReadOnlySource, strip, write
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, ReadError

__all__ = ["read", "strip", "write"]

_SIGNS = {"support": "+", "entails": "+", "attack": "-", "contrary": "-", "undercut": "_", "contradictory": "><"}
_NUMBERED_ROLES = ("premise", "intermediary-conclusion", "main-conclusion")
_RELATED_ROLES = ("relation-statement", "argument-description")
_ARGDOWNS_KEYS = ("uses", "from", "isCanonical")
_FAREWELL = re.compile(r"(?:\x1b\[\d+m){0,2}Successfully export.{0,80}\s*+\Z")  # after `argdown json --stdout`
_USE_THE_SOURCE = "Read the .argdown file itself."

_End = tuple[str, str]  # a type and a title


@dataclass(eq=False)
class _Line:
    member: dict[str, Any]
    end: _End
    parent: "_Line | None" = None
    depth: int = 0
    sign: str = ""


def read(file: InputFile) -> Map:
    json_file = JsonFile(file._replace(text=_FAREWELL.sub("", file.text)))
    export = {member.key: member.value for member in json_file.root().members}
    try:
        rebuilt = _Rebuilder(export, file.name)
        text = rebuilt.text()
    except (KeyError, IndexError, TypeError, AttributeError, ValueError, OverflowError):
        fix = f"Export it again with `argdown json`. Or else, {_USE_THE_SOURCE.lower()}"
        raise ReadError(f"{file.name}: is not a whole JSON export of Argdown", fix=fix) from None
    argument_map = argdown.read(InputFile(text, f"{file.name} (as Argdown)"))
    lacks = "defaults" if rebuilt.is_strict else "defaults or strict mode"
    message = f"Argdown's JSON has no front matter, so it lacks any {lacks} set there. If you set them, "
    note = Note("not-carried", message + _USE_THE_SOURCE.lower())
    return replace(argument_map, notes=(note, *argument_map.notes), source=ReadOnlySource("argdown-json", file.name))


class _Rebuilder:
    def __init__(self, export: dict[str, Any], name: str):
        self._name = name
        self._arguments, self._relations = export["arguments"], export["relations"]
        self.is_strict = any(each["relationType"] in ("entails", "contrary") for each in self._relations)
        lines = [
            _Line(member, (each["type"], title))
            for title, each in (*export["statements"].items(), *self._arguments.items())
            for member in each["members"]
            if member.get("role") != "argument-description" or member.get("title")
        ]
        self._uses = Counter(line.end for line in lines)
        for member in [line.member for line in lines if line.member.get("inference")]:
            step = member["inference"]
            lines.append(_Line(step, ("inference", f"{step['argumentTitle']}/{step['conclusionIndex']}")))
        self._lines = sorted(lines, key=lambda line: (line.member["startLine"], line.member["startColumn"]))
        self._nest()
        self._find_signs()

    def text(self) -> str:
        model = {"mode": "strict"} if self.is_strict else {}
        written = escaping.front_matter("", model, Map({}, {}).settings)
        number, heading = 0, None
        for line in self._lines:
            member, role = line.member, line.member.get("role")
            if line.end[0] == "inference":
                rules = ", ".join(map(escaping.rule, member.get("inferenceRules") or ()))
                inside = (rules + _block(member)).strip()
                written.append(f"-- {inside} --" if inside else "----")
            elif line.parent:
                written.append(f"{'  ' * line.depth}{line.sign} {self._said(line)}")
            elif role in _NUMBERED_ROLES:
                if not number:  # a structure belongs to the argument above it, unless a heading stands between
                    written += ["", "# Argument", ""] if heading not in (None, member["argumentTitle"]) else [""]
                written.append(f"({number + 1}) {self._said(line)}")
                number, heading = (0 if role == "main-conclusion" else number + 1), None
            else:
                written += ["", self._said(line)]
                heading = line.end[1] if line.end[0] == "argument" else None
        return "\n".join(written).lstrip("\n") + "\n"

    def _said(self, line: _Line) -> str:
        member, (kind, title) = line.member, line.end
        text, tags = escaping.escaped(member.get("text") or "", member.get("tags") or ())
        words = " ".join([text, *map(escaping.tag, tags)]).strip()
        name = f"<{title}>" if kind == "argument" else f"[{title}]"
        if member.get("isReference"):
            return f"{name} {' '.join(map(escaping.tag, member.get('tags') or ()))}".strip() + _block(member)
        is_untitled = kind != "argument" and re.fullmatch(r"Untitled \d+", title) and self._uses[line.end] == 1
        return f"{name}: " * (not is_untitled) + (words or escaping.NO_TEXT) + _block(member)

    def _nest(self) -> None:
        """A line's span takes in those below it, but for an inference's."""
        path: list[_Line] = []
        for line in self._lines:
            member = line.member
            if member.get("isTopLevel") or member.get("role") not in _RELATED_ROLES:
                path = []
            while len(path) > 1 and path[-1].member["endLine"] < member["startLine"]:
                path.pop()
            line.parent, line.depth = path[-1] if path else None, len(path)
            path.append(line)

    def _find_signs(self) -> None:
        """Relations are listed as their lines' spans end, and lines that join the same two take them in turn."""
        signs: dict[frozenset[_End], list[tuple[_End, str]]] = {}
        for each in self._relations:
            source, target = (each["fromType"], each["from"]), (each["toType"], each["to"])
            target = ("inference", f"{each['to']}/{each['conclusionIndex']}") if target[0] == "inference" else target
            signs.setdefault(frozenset([source, target]), []).append((source, _SIGNS[each["relationType"]]))
        choices = {line: list(self._choices(line, line.parent, signs)) for line in self._lines if line.parent}
        groups: dict[frozenset[object], list[_Line]] = {}
        for line, possible in choices.items():
            groups.setdefault(frozenset(relation for relation, _ in possible), []).append(line)
        for relations, lines in groups.items():
            if 1 < len(relations) < len(lines):
                self._refuse_link_keys(lines)
            taken = set()
            for line in sorted(lines, key=lambda line: (line.member["endLine"], -line.depth)):
                untaken = [choice for choice in choices[line] if choice[0] not in taken]
                relation, line.sign = (untaken or choices[line] or [(None, self._dropped_sign(line))])[0]
                taken.add(relation)

    def _choices(
        self, line: _Line, parent: _Line, signs: dict[frozenset[_End], list[tuple[_End, str]]]
    ) -> Iterator[tuple[object, str]]:
        """Each relation that a line could stand for, and the sign that would say so."""
        for own in self._stands_for(line.end):
            for other in self._stands_for(parent.end):
                pair = frozenset([own, other])
                for source, sign in signs.get(pair, ()):
                    is_outward = source != own
                    start, aim, written = (parent.end, own, line.end) if is_outward else (line.end, other, parent.end)
                    if source == self._conclusion(start) and aim == self._aim(written, sign):
                        yield (pair, source, sign), sign + ">" * (is_outward and sign != "><")

    def _stands_for(self, end: _End) -> list[_End]:
        return list(dict.fromkeys([end, self._conclusion(end), self._aim(end, "_")]))

    def _structure(self, end: _End) -> list[dict[str, Any]]:
        return (self._arguments[end[1]].get("pcs") or []) if end[0] == "argument" else []

    def _conclusion(self, end: _End) -> _End:
        """Argdown moves the start of a relation from an argument to its conclusion."""
        structure = self._structure(end)
        return ("equivalence-class", structure[-1]["title"]) if structure else end

    def _aim(self, end: _End, sign: str) -> _End:
        """And the end of an undercut to its last step."""
        structure = self._structure(end)
        return ("inference", f"{end[1]}/{len(structure) - 1}") if structure and sign == "_" else end

    def _dropped_sign(self, line: _Line) -> str:
        """Argdown does not list an argument's support for its conclusion, or an attack on it that says nothing new."""
        above = line.parent.end if line.parent else line.end
        if self._conclusion(line.end) == above:
            return "+"
        if self._conclusion(above) == line.end:
            return "+>"
        if self._structure(above) or self._structure(line.end):
            return "-" if self._structure(above) else "->"
        if line.end == above:
            raise ReadError(f"{self._name}: the export lacks a relation of '{above[1]}' to itself", fix=_USE_THE_SOURCE)
        return "_"  # an undercut of a statement, which Argdown lists at the latest inference

    def _refuse_link_keys(self, lines: list[_Line]) -> None:
        for line in lines:
            if LINK_KEYS.intersection(map(str.lower, line.member.get("data") or ())):
                where = f"line {line.member['startLine']} of the Argdown file"
                message = f"{self._name}: the export does not tell which relation the numbers on {where} belong to"
                raise ReadError(message, fix=_USE_THE_SOURCE)


def _block(member: dict[str, Any]) -> str:
    data = member.get("data")
    ours = {
        key.replace("table", "Table"): value  # so that it is written as it came, and checked like any other key
        for key, value in (data.items() if isinstance(data, dict) else ())
        if key.isidentifier() and (is_relevant(key) or key in _ARGDOWNS_KEYS)
    }
    return escaping.block(ours, None, "")
