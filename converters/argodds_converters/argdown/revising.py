"""New numbers into the author's own file. No output is returned until it has been read again as the intended map."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from yaml import MappingNode, ScalarNode

from argodds_converters.argdown import annotations, yaml_edits
from argodds_converters.argdown.annotations import Edit
from argodds_converters.argdown.document import Element
from argodds_converters.argdown.halving import accept_by_halving
from argodds_converters.argdown.reader import ArgdownSource, read
from argodds_converters.argdown.yaml_edits import spelled
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.problems import ArgoddsError, Note, Place, WriteError

_NUMBERS = ("prior", "table", "strength", "likelihood", "reliability", "power", "chance", "holds", "otherwise")
_SYNONYMS = {"prior": "credence", "holds": "inference"}
_SIGNS = {"support": "+", "attack": "-", "undercut": "_"}
_MAX_READINGS = 64  # of the whole file, so that no number of hazards makes writing quadratic


class Revised(NamedTuple):
    map: Map  # as the new text reads, which has no results
    notes: tuple[Note, ...]
    had_results: bool


class _Entry(NamedTuple):
    value: Any
    source: str | None


class _Change(NamedTuple):
    """What is new for one statement, for the links that share their keys, or for the settings."""

    name: str
    place: Place | None
    entries: dict[str, _Entry]
    meaning: dict[tuple[str, str], object]  # what the map says once it is made
    lines: dict[Element, dict[str, _Entry]]
    edits: tuple[Edit, ...] = ()  # beside those of its lines, in the file's own offsets
    obstacle: str = ""


def revise(original: Map, wanted: Map) -> Revised:
    """The file of `original` with the numbers of `wanted`. Each one that cannot be written gets a note."""
    if not isinstance(original.source, ArgdownSource):
        raise WriteError("this map was not read from Argdown")
    file = original.source.document.source.file
    clean_text = annotations.stripped(original.source.document)
    clean = original if clean_text == file.text else read(file._replace(text=clean_text))
    assert isinstance(clean.source, ArgdownSource)
    reviser = _Reviser(clean, clean.source)
    changes = list(reviser.changes(wanted))

    possible = [change for change in changes if not change.obstacle]
    accepted, outcome = accept_by_halving(possible, reviser.attempt, _MAX_READINGS)
    result, notes = outcome or (clean, [])
    written = set(map(id, accepted))
    for change in changes:
        if id(change) not in written:
            values = spelled({key: entry.value for key, entry in change.entries.items()})
            why = change.obstacle or "Argdown would misread it there"
            notes.append(Note("not-written", f"{change.name} does not get {values}: {why}.", change.place))
    return Revised(result, tuple(notes), clean is not original)


def _meaning(argument_map: Map) -> dict[tuple[str, str], object]:
    meaning: dict[tuple[str, str], object] = {
        ("map", "settings"): _settings(argument_map),
        ("map", "structures"): argument_map.structures,
    }
    meaning |= {("statement", key): _said(each) for key, each in argument_map.statements.items()}
    return meaning | {("link", key): _said(each) for key, each in argument_map.links.items()}


def _said(keyed: Statement | Link) -> object:
    return keyed._replace(origins={}, place=None)._asdict() | {"keys": vars(keyed.keys)}


def _settings(argument_map: Map) -> dict[str, Any]:
    return argument_map.settings.model_dump(by_alias=True, exclude_defaults=True, warnings=False)


def _new_entries(old: Statement | Link | None, new: Statement | Link) -> dict[str, _Entry]:
    def entry(keyed: Statement | Link, key: str) -> _Entry:
        return _Entry(getattr(keyed.keys, "reading" if key == "as" else key), keyed.origins[key].source)

    return {
        key: entry(new, key)
        for key in new.origins
        if old is None or key not in old.origins or entry(old, key) != entry(new, key)
    }


def _difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _difference(old.get(key, {}), value) if isinstance(value, Mapping) else value
        for key, value in new.items()
        if old.get(key) != value
    }


class _Reviser:
    def __init__(self, clean: Map, source: ArgdownSource):
        self._map = clean
        self._source = source
        self._document = source.document
        self._text = source.document.source
        self._keys_by_name = {each.name: key for key, each in clean.statements.items()}
        self._conclusions = {
            line: after
            for each in self._document.reconstructions.values()
            for line, after in pairwise(each.lines)
            if line.kind == "inference"
        }

    def changes(self, wanted: Map) -> Iterator[_Change]:
        if settings := _difference(_settings(self._map), _settings(wanted)):
            entries = {key: _Entry(value, None) for key, value in settings.items()}
            edits = self._raw(list(self._front_matter({"argodds": settings})))
            obstacle = "the front matter stands in an included file" if edits is None else ""
            meaning: dict[tuple[str, str], object] = {("map", "settings"): _settings(wanted)}
            yield _Change("the front matter", None, entries, meaning, {}, tuple(edits or ()), obstacle)
        for key, new in wanted.statements.items():
            if entries := _new_entries(old := self._map.statements[key], new):
                meaning = {("statement", key): _said(new)}
                yield self._change(new.name, old.place, entries, meaning, self._source.statement_lines[key], [])
        by_owner: dict[str, list[Link]] = {}
        for link in wanted.links.values():
            by_owner.setdefault(link.owner, []).append(link)
        for owner, links in by_owner.items():
            link, before = links[0], self._map.links[links[0].id]
            if entries := _new_entries(before if before.owner == owner else None, link):
                lines = self._source.link_lines[link.id]
                conclusions = [self._conclusions[line] for line in lines if line in self._conclusions]
                if owner != link.id:
                    own = [
                        line for line in self._source.statement_lines[self._keys_by_name[owner]] if not line.relation
                    ]
                    lines, conclusions = sorted(own, key=lambda line: not self._names(line).keys() & link.origins), []
                meaning = {("link", each.id): _said(each) for each in links}
                yield self._change(owner, before.place, entries, meaning, lines, conclusions)

    def _change(
        self,
        name: str,
        place: Place | None,
        entries: dict[str, _Entry],
        meaning: dict[tuple[str, str], object],
        lines: list[Element],
        conclusions: list[Element],
    ) -> _Change:
        """A key is changed wherever it stands. A new one goes on the first line with room, or else on a new line."""
        change = _Change(f"'{name}'", place, entries, meaning, {})
        is_link = any(kind == "link" for kind, _ in meaning)
        new = {}
        for key, entry in entries.items():
            found = [(line, key) for line in lines if key in self._names(line)]
            if key == "prior" or (key == "holds" and conclusions):
                found += [(line, _SYNONYMS[key]) for line in lines + conclusions if _SYNONYMS[key] in self._names(line)]
            for line, written in found:
                if not self._text.raw_span(*(line.data or (0, 0))):
                    where = self._text.place(line.start)
                    return change._replace(obstacle=f"its '{written}' stands in an included file, at {where}")
                change.lines.setdefault(line, {})[written] = entry
            if not found:
                new[key] = entry
        if not new:
            return change
        if home := next(filter(self._has_room, lines), None):
            change.lines.setdefault(home, {}).update(new)
        elif reference := self._reference(lines[0], is_link):
            raw, values = self._text.file.text, {key: entry.value for key, entry in new.items()}
            values |= {"source": source} if (source := _cited(None, new, [])) else {}
            added = "\n" * (not raw.endswith(("\n", "\r"))) + f"\n{reference} {spelled(values)}\n"
            return change._replace(edits=(Edit(len(raw), len(raw), added.replace("\n", self._text.line_ending)),))
        elif not self._text.raw_span(lines[0].start, lines[0].start):
            return change._replace(obstacle="it stands in an included file, and has no title to refer to it by")
        else:
            return change._replace(obstacle="its line has no room for a data block, and no title to refer to it by")
        return change

    def _names(self, line: Element) -> dict[str, Any]:
        """The values of a line's data by their keys. Other tools have an `inference` that is no number."""
        names = {yaml_edits.name_of(key, node): node for key, node in self._document.block(line).items()}
        if "inference" in names and str(names["inference"].value)[:1] not in "0123456789.":
            del names["inference"]
        return names

    def _has_room(self, line: Element) -> bool:
        end = line.data[1] if line.data else max(line.text_end, line.line_end)
        strays = self._document.stray_braces
        return bool(self._text.raw_span(line.start, end)) and bool(line.data or not strays or strays[0] >= end)

    def _reference(self, line: Element, is_link: bool) -> str | None:
        """A new block that names the same statement or relation again."""
        ends = [line.parent, line] if is_link and line.parent else [line]
        if not all(each.kind in ("statement", "argument") and annotations.can_refer_to(each) for each in ends):
            return None
        titles = [f"<{each.title}>" if each.kind == "argument" else f"[{each.title}]" for each in ends]
        return f"\n  {_SIGNS.get(line.relation or '')}{'>' * line.from_parent} ".join(titles)

    def _front_matter(self, entries: Mapping[str, Any]) -> Iterator[Edit]:
        block = self._document.front_matter
        if isinstance(block.root, MappingNode):
            yield from yaml_edits.merged(self._text.text, block, block.root, entries)
        elif block.offset:
            yield Edit(block.offset, block.offset, "\n" + yaml_edits.indented(entries).removesuffix("\n"))
        else:
            yield Edit(0, 0, f"===\n{yaml_edits.indented(entries)}===\n\n")

    def attempt(self, changes: list[_Change]) -> tuple[Map, list[Note]] | None:
        """The map with these changes made, unless its text would read as another."""
        lines: dict[Element, dict[str, _Entry]] = {}
        expected, notes = _meaning(self._map), list[Note]()
        for change in changes:
            expected |= change.meaning
            for line, entries in change.lines.items():
                lines.setdefault(line, {}).update(entries)
        edits = self._raw([edit for line, entries in lines.items() for edit in self._edits(line, entries, notes)])
        if edits is None:
            return None
        file = self._text.file
        text = annotations.apply(file.text, [*edits, *(edit for change in changes for edit in change.edits)])
        try:
            revised = read(file._replace(text=text))
        except ArgoddsError:
            return None
        return (revised, notes) if _meaning(revised) == expected else None

    def _edits(self, line: Element, entries: dict[str, _Entry], notes: list[Note]) -> Iterator[Edit]:
        text, block, names = self._text.text, self._document.block(line), self._names(line)
        values = {key: entry.value for key, entry in entries.items()}
        node, place = names.get("source"), self._text.place(line.start)
        old = node.value if isinstance(node, ScalarNode) else None
        source = _cited(old, entries, [key for key in names if key in (*_NUMBERS, *_SYNONYMS.values())])
        if node and old is None and source:
            notes.append(Note("not-written", f"the source '{source}' is left out: this line has a list.", place))
        elif source != old:
            values["source"] = source
        for key in (key for key, entry in entries.items() if old and key not in names and not entry.source):
            notes.append(Note("old-source", f"the new '{key}' shares a line that cites '{old}'.", place))
        if not line.data:
            spot, added = annotations.new_block(text, line, spelled(values))
            yield Edit(spot, spot, added)
        elif isinstance(block.root, MappingNode):
            yield from yaml_edits.merged(text, block, block.root, values)
        elif block.root is None:
            yield Edit(*line.data, spelled(values))

    def _raw(self, edits: list[Edit]) -> list[Edit] | None:
        """The same edits in the map's own file, or None if one lies in another."""
        raw = []
        for start, end, text in edits:
            # An insertion belongs to what comes before it, since an included file may follow.
            anchor = start - (0 < start == end)
            span = self._text.raw_span(anchor, end) if start or end else (self._first_offset,) * 2
            if span is None:
                return None
            raw.append(Edit(span[start - anchor], span[1], text.replace("\n", self._text.line_ending)))
        return raw

    @property
    def _first_offset(self) -> int:
        return int(self._text.file.text.startswith("\ufeff"))


def _cited(old: str | None, entries: Mapping[str, _Entry], present: list[str]) -> str | None:
    """A line has one source. If that has to serve several numbers, each new one is followed by its key."""
    new = {key: entry.source for key, entry in entries.items() if entry.source and entry.source != old}
    if new.keys() >= {*present, *entries} and len(set(new.values())) == 1:
        return next(iter(new.values()))
    labels = tuple(f" ({key})" for key in new)
    kept = [part for part in old.split("; ") if not part.endswith(labels)] if old else []
    return "; ".join([*kept, *(f"{source} ({key})" for key, source in new.items())]) or old
