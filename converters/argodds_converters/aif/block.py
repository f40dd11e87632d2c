"""The top-level `argodds` block. This is stored data. Version 1 has these members, all optional:

version     1
defaults    as under `argodds:` in Argdown's front matter
nodes       by node id, the keys of a statement or link: an object, or a list of them with a `source` each
map         in a file that we made, what its graph cannot say: see records.py
checksums   in any other file, what the nodes that we gave numbers are known by: see renumbering.py
computed    by node id, the results. Nothing reads them, and they are all that `strip` removes
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from argodds_converters.aif.json_text import JsonFile, JsonObject, Member, item_starts, object_at, whole_characters
from argodds_converters.keys import Entry, StatedKeys, merge_keys, read_keys, read_settings
from argodds_schemas.keys import Settings
from argodds_schemas.maps import Origin
from argodds_schemas.problems import Note, Place, ReadError, suggestion
from argodds_schemas.tables import Table

NAME = "argodds"
VERSION = 1
NO_SETTINGS = Settings.model_construct()

Values = dict[str, tuple[Any, str | None]]  # by key: its value and its source

_MEMBERS = ("version", "defaults", "nodes", "map", "checksums", "computed")
_NAMES_OR_WORDS = ("states", "given", "inference", "observed", "source")
_DEEPEST_VALUE = 4


class Block:
    def __init__(self, file: JsonFile, root: JsonObject, notes: list[Note]):
        self._file, self._notes = file, notes
        self.settings = NO_SETTINGS
        self.keys: dict[str, StatedKeys] = {}
        self.places: dict[str, Place] = {}
        self.default_places: dict[str, Place] = {}  # by path, such as defaults.prior
        self.records: Member | None = None
        for member in root.members:
            if member.key.lower() in ("defaults", "argods", "argodd"):
                message = f"'{member.key}' has no effect. Numbers and settings go under '{NAME}'."
                notes.append(Note("near-miss", message, file.place(member.start)))
        if block := find_block(file, root):
            self.records = block.find("map")
            self._read(block)

    def _read(self, block: JsonObject) -> None:
        for member in block.members:
            name = member.key.lower()
            if name not in _MEMBERS:
                fix = suggestion(name, _MEMBERS, "A node's keys go under 'nodes', and settings under 'defaults'.")
                raise ReadError(f"'{NAME}' has no member '{member.key}'", self._file.place(member.start), fix)
            if name == "defaults" and member.value is not None:
                places = self.default_places = dict(self._key_places(member, "", _DEEPEST_VALUE))
                self.settings = read_settings({name: _plain(member.value)}, {"": places[name], **places})
            elif name == "nodes" and member.value is not None:
                entries = _object(self._file, member, '{"12": {"prior": 0.3}}').members
                _refuse_repeats(self._file, entries, any_case=False)
                for entry in entries:
                    self._read_entry(entry)

    def _read_entry(self, entry: Member) -> None:
        text, node = self._file.text, whole_characters(entry.key)
        self.places[node] = self._file.place(entry.start)
        stated = self.keys[node] = {}
        is_list = isinstance(entry.value, list)
        for start in item_starts(text, entry.value_start) if is_list else [entry.value_start]:
            if text[start] != "{":
                fix = f'Name the number: "{node}": {{"prior": 0.3}}, or {{"strength": 4}} for a link.'
                raise ReadError(f"the keys of node {node} are not an object", self._file.place(start), fix)
            entries = (
                Entry(each.key, _plain(each.value, each.key.lower() in _NAMES_OR_WORDS), self._file.place(each.start))
                for each in object_at(text, start).members
            )
            merge_keys(stated, read_keys(entries, self._notes))

    def _key_places(self, member: Member, above: str, depth: int) -> Iterator[tuple[str, Place]]:
        path = above + member.key.lower()
        yield path, self._file.place(member.start)
        if depth and isinstance(member.value, dict):
            inner = object_at(self._file.text, member.value_start).members
            _refuse_repeats(self._file, inner, any_case=member.key.lower() not in ("tags", "schemes"))
            for each in inner:
                yield from self._key_places(each, f"{path}.", depth - 1)


def find_block(file: JsonFile, root: JsonObject) -> JsonObject | None:
    """The block, if the file has one. One that a newer version wrote is refused."""
    members = [each for each in root.members if each.key.lower() == NAME]
    if not members:
        return None
    _refuse_repeats(file, members)
    block = _object(file, members[0], '{"nodes": {"12": {"prior": 0.3}}}')
    _refuse_repeats(file, block.members)
    if (version := block.find("version")) and version.value not in (VERSION, str(VERSION)):
        place = file.place(version.start)
        if isinstance(version.value, int) and version.value > VERSION:
            raise ReadError("this was written by a newer argodds", place, "Upgrade argodds to read it.")
        raise ReadError(f"'{NAME}' has no such version", place, f'Write "version": {VERSION}.')
    return block


def values_of(keys: BaseModel, origins: Mapping[str, Origin]) -> Values:
    """The keys that a statement or a link has, as authors spell them."""
    found = {"as" if name == "reading" else name: value for name, value in vars(keys).items()}
    return {
        key: (value, origins[key].source if key in origins else None)
        for key, value in found.items()
        if key in origins or not (value is None or value is False)
    }


def as_entry(values: Values, spelled: Mapping[str, object], others: Mapping[str, object]) -> object:
    """What stands under a node's id. `spelled` has the values that keep their author's spelling."""
    by_source: dict[str | None, dict[str, object]] = {}
    for key, (value, source) in values.items():
        is_truth = key == "observed" and value in ("true", "false")
        written = spelled[key] if key in spelled else value == "true" if is_truth else as_json(value)
        by_source.setdefault(source, {})[key] = written
    lines = [keys if source is None else {**keys, "source": source} for source, keys in by_source.items()] or [{}]
    lines[0] = {**others, **lines[0]}
    return lines if lines[1:] else lines[0]


def as_json(value: object) -> Any:
    if isinstance(value, BaseModel):
        fields = {key: as_json(each) for key, (each, _) in values_of(value, {}).items()}
        return {key: each for key, each in fields.items() if each != {}}
    if isinstance(value, dict):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, Table | tuple):
        return list(value)
    return "absolute" if value == math.inf else value


def _object(file: JsonFile, member: Member, example: str) -> JsonObject:
    if not isinstance(member.value, dict):
        fix = f'Write "{member.key}": {example}.'
        raise ReadError(f"'{member.key}' is not an object", file.place(member.start), fix)
    return object_at(file.text, member.value_start)


def _refuse_repeats(file: JsonFile, members: list[Member], any_case: bool = True) -> None:
    seen: dict[str, Member] = {}
    for member in members:
        if (first := seen.setdefault(member.key.lower() if any_case else member.key, member)) is not member:
            place = file.place(member.start)
            raise ReadError(f"'{member.key}' is given twice", place, "Keep one of the two.", [file.place(first.start)])


def _plain(value: object, as_words: bool = False, depth: int = _DEEPEST_VALUE) -> Any:
    """A value as the readers of keys take it: strings, lists and dicts, and floats where they are numbers."""
    if isinstance(value, list):
        return [_plain(each, as_words, depth - 1) for each in value if depth]
    if isinstance(value, dict):
        return {whole_characters(key): _plain(each, as_words, depth - 1) for key, each in value.items() if depth}
    if isinstance(value, int) or (as_words and isinstance(value, float)):
        return str(value).lower()
    return whole_characters(value) if isinstance(value, str) else value
