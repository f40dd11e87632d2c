"""A Map to new Argdown text, which reads back as the same map. Nothing else of the map's own file is in it."""

import re
from collections import Counter
from typing import NamedTuple

from argodds_converters.argdown import escaping
from argodds_converters.argdown.escaping import Data
from argodds_converters.argdown.outline import Line, outline
from argodds_converters.names import UniqueNames
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.problems import MeaningError, Note, WriteError

_SIGNS = {"support": "+", "attack": "-", "undercut": "_", "contradiction": "><"}
_REPEAT = re.compile(r"(?: #\d+)?")
_NUMBERED = re.compile(r"Untitled \d+")


class Composed(NamedTuple):
    text: str
    keys: dict[str, str]  # from each statement's key to its key in the text
    notes: tuple[Note, ...]


class _Content(NamedTuple):
    line: Line
    text: str
    tags: list[str]
    data: Data
    source: str | None

    @property
    def is_bare(self) -> bool:
        return not (self.text or self.tags or self.data)


def compose(argument_map: Map, title: str = "") -> Composed:
    if not argument_map.statements:
        raise WriteError("Argdown cannot hold a map with no statements")
    return _Composer(argument_map).composed(title)


class _Composer:
    def __init__(self, argument_map: Map):
        self._map = argument_map
        self._notes: list[Note] = []
        statements, links = argument_map.statements, argument_map.links.values()
        self._arguments = _arguments(argument_map)
        self._untitled = _untitled(argument_map) - self._arguments
        # An untitled statement has no reference on which to put a tag that its text lacks.
        self._hides_tags = any(
            escaping.escaped(statements[key].text, statements[key].tags)[1] for key in self._untitled
        )

        # What is still to be written of each statement and link. The lines take from these.
        self._texts: dict[str, str] = {}
        self._tags: dict[str, list[str]] = {}
        for key, statement in statements.items():
            self._texts[key], tags = escaping.escaped(statement.text, () if self._hides_tags else statement.tags)
            self._tags[key] = list(map(escaping.tag, statement.tags if self._hides_tags else tags))
        self._data = {key: escaping.by_source(each.keys, each.origins) for key, each in statements.items()}
        self._link_data: dict[str, dict[str | None, Data]] = {}
        self._shared: dict[str, dict[str | None, Data]] = {}
        named = {statement.name: key for key, statement in statements.items()}
        for link in links:
            if link.owner != link.id and link.owner in named:
                self._shared[named[link.owner]] = escaping.by_source(link.keys, link.origins)
            else:
                self._link_data[link.id] = escaping.by_source(link.keys, link.origins)

    def composed(self, title: str) -> Composed:
        links = list(self._map.links.values())
        repeats = [link for link in links if not link.argument for _ in range(1, len(self._link_data.get(link.id, ())))]
        lines = outline(self._map, links + repeats, self._untitled, self._arguments)
        contents = [self._take(line) for line in lines]
        for key in self._map.statements:
            while self._tags[key] or self._data[key] or self._shared.get(key):
                lines.append(Line(key))
                contents.append(self._take(lines[-1]))
        titles, keys = self._titles(contents)
        self._note_changes(titles, keys)

        model: Data = {"mode": "strict"} if any(link.strict for link in links) else {}
        model |= {"removeTagsFromText": True} if self._hides_tags else {}
        written = escaping.front_matter(title, model, self._map.settings)
        previous = None
        for content in contents:
            line = content.line
            if line.is_heading and (line.key not in titles or (previous == line.key and content.is_bare)):
                continue
            if line.depth == 0 and line.key is not None and line.number <= 1:
                written += [""] * (previous is not None)
                previous = line.key
            written.append(self._written(content, titles, keys))
            if len(written[-1]) > escaping.LONGEST_BLOCK and "table" in content.data:
                message = f"the table of '{line.key}' is read here, but it is too large for stock Argdown."
                self._notes.append(Note("misread", message))
        return Composed("\n".join(written) + "\n", keys, tuple(self._notes))

    def _take(self, line: Line) -> _Content:
        """All that a line can say of what is still unsaid. Its keys must have one `source`."""
        own = self._link_data.get(line.link.id, {}) if line.link else {}
        if line.key is None:
            return _Content(line, "", [], *self._step_data(line, own))
        piles = [own if line.link else self._shared.get(line.key, {}), self._data[line.key]]
        source = next((source for pile in piles for source in pile), None)
        data = piles[1].pop(source, {}) | piles[0].pop(source, {})
        text = self._texts.pop(line.key, "")
        tags = self._tags[line.key] if self._hides_tags or not text else []
        if tags:
            self._tags[line.key] = []
        return _Content(line, text, tags, data, source)

    def _step_data(self, line: Line, groups: dict[str | None, Data]) -> tuple[Data, str | None]:
        data: Data = {"uses": line.uses} if line.uses else {}
        if len(groups) > 1 and line.link:
            message = f"the sources of the step '{line.link.id}' are joined, since its line can name only one."
            self._notes.append(Note("respelled", message, line.link.place))
        for group in groups.values():
            data |= group
        return data, "; ".join(filter(None, groups)) or None

    def _titles(self, contents: list[_Content]) -> tuple[dict[str, str], dict[str, str]]:
        """The title of each statement that has one, with its brackets, and the key that each will be read with."""
        statements = self._map.statements
        uses = Counter(content.line.key for content in contents)
        unnamed: dict[str, str] = {}  # Argdown numbers these, and a title that is such a name would refer to one
        is_after_argument = False  # which would take a structure with no heading for its own
        for content in contents:
            key, name = content.line.key, f"Untitled {len(unnamed) + 1}"
            is_anonymous = content.line.is_heading and content.is_bare and key == f"<{name}>" and not is_after_argument
            if content.line.depth == 0:
                is_after_argument = key in self._arguments
            is_free = key in self._untitled and (name == key or (name not in statements and bool(content.text)))
            if key is not None and uses[key] == 1 and (is_anonymous or is_free):
                unnamed[key] = name

        names, titles, keys = UniqueNames(), {}, {}
        bare = {key: key[1:-1] if key in self._arguments else key for key in statements if key not in unnamed}
        spelled = {
            key
            for key, title in bare.items()
            if escaping.can_spell(title, key in self._arguments, uses[key] > 1 or not statements[key].text.strip())
        }
        for key in sorted(bare, key=lambda key: key not in spelled):
            title = bare[key] if key in spelled else escaping.respelled(bare[key])
            keys[key] = names.claim(f"<{title}>" if key in self._arguments else title)
            if key in self._arguments and not keys[key].endswith(">"):
                keys[key] = names.claim(f"<{keys[key][1:].replace('>', '')}>")
            titles[key] = keys[key] if key in self._arguments else f"[{keys[key]}]"
        for key, name in unnamed.items():
            keys[key] = key if key in self._arguments else names.claim(escaping.writable(statements[key].text) or name)

        return titles, {key: keys[key] for key in statements}

    def _note_changes(self, titles: dict[str, str], keys: dict[str, str]) -> None:
        for key, statement in self._map.statements.items():
            if escaping.writable(statement.text) != statement.text.strip():
                message = (
                    f"the text of {statement.name!r} loses its line breaks, and any character that is not Unicode."
                )
                self._notes.append(Note("respelled", message, statement.place))
            if keys[key] != key:
                message = f"Argdown cannot spell the title {key!r}, so it becomes {keys[key]!r}."
            elif key in titles and key in self._untitled and statement.name != key:
                message = f"'{statement.name}' is needed on several lines, so its text becomes its title."
            else:
                continue
            self._notes.append(Note("respelled", message, statement.place))

    def _written(self, content: _Content, titles: dict[str, str], keys: dict[str, str]) -> str:
        line, data, indent = content.line, content.data, "  " * content.line.depth
        if line.key is None:
            rules = ", ".join(map(escaping.rule, line.link.schemes if line.link else ()))
            inside = (rules + escaping.block(data, content.source, indent)).lstrip(" ")
            return f"-- {inside} --" if inside else "----"
        parents = []
        if "given" in data or "table" in data:
            given = self._map.statements[line.key].keys.given or ()
            parents = [_parent(self._map, name) for name in given]
            pairs = zip(given, parents, strict=True)
            renamed = [name if keys[parent.key] == parent.key else keys[parent.key] for name, parent in pairs]
            data = data | {"given": renamed} if "given" in data else data
        start = (
            f"({line.number}) " if line.number else f"{indent}{_sign(line.link, line.is_outward)} " if line.link else ""
        )
        if line.key in titles:
            words = [titles[line.key] + ":" * bool(content.text), content.text]
        else:
            words = [content.text or escaping.NO_TEXT]
        said = " ".join(filter(None, [*words, *content.tags]))
        return start + said + escaping.block(data, content.source, indent + "  " * bool(indent), parents)


def _sign(link: Link, is_outward: bool) -> str:
    return _SIGNS[link.type] + ">" * (is_outward and link.type != "contradiction")


def _parent(argument_map: Map, name: str) -> Statement:
    try:
        return argument_map.find(name)
    except MeaningError as error:
        raise WriteError(f"a table depends on '{name}', which is not in the map", fix=error.fix) from None


def _arguments(argument_map: Map) -> set[str]:
    """The keys in angle brackets, but for those that stand where only a statement can."""
    plain = {key for structure in argument_map.structures.values() for key in structure.premises}
    for link in argument_map.links.values():
        if link.argument or link.strict or link.type == "contradiction":
            plain.update([link.target, *link.premises * link.strict])
    statements = argument_map.statements.items()
    bracketed = {key for key, each in statements if key[:1] + key[-1:] == "<>" and each.text != key}
    return (bracketed - plain) | argument_map.structures.keys()


def _untitled(argument_map: Map) -> set[str]:
    """The statements that are known by their text. Where a table is involved, a short text serves as a title too."""
    statements = argument_map.statements.items()
    in_tables = {name for key, each in statements if each.keys.table for name in (key, *(each.keys.given or ()))}
    return {
        key
        for key, each in statements
        if (
            key.startswith(each.text) and _REPEAT.fullmatch(key, len(each.text))
            if each.text
            else _NUMBERED.fullmatch(key)
        )
        and (each.name != key or (len(key) <= 40 and key not in in_tables) or not escaping.can_spell(key, False, False))
    }
