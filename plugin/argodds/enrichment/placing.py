"""Answers onto the numbers of a map. Each row is placed, or gets a note that says why not."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from argodds.compile import compile_map
from argodds.enrichment import editing
from argodds.enrichment.answers import Answer, Answers, is_same, split_id
from argodds.enrichment.defaults import Default, defaults_of, named_default, with_defaults
from argodds.enrichment.pooling import Pool, Value, Vote, complement, pool
from argodds.enrichment.sheets import Sheets, read_sheets
from argodds.enrichment.subjects import Subject, Subjects, UnplacedError, is_of_statement, table_entries
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Link, Map
from argodds_schemas.network import Network
from argodds_schemas.problems import Note, suggestion
from argodds_schemas.revisions import revision_of

_KINDS = ("strength", "likelihood", "reliability", "power", "chance")
_MAX_CELLS = 2.0**27
_Target = TypeVar("_Target", bound=Hashable)


class _Row(NamedTuple):
    answer: Answer
    owner: str
    key: str


class _Number(NamedTuple):
    """A number of the map, as a row finds it."""

    id: str
    value: float | None  # if it is known without compiling
    is_stated: bool
    source: str | None = None
    is_negated: bool = False  # the row speaks of its contradictory


def enrich(argument_map: Map, sheets: Sheets) -> Map:
    """The map with the numbers of one or more sheets. Rows that have no place in it are among its notes."""
    enriched, notes = apply(argument_map, read_sheets(sheets))
    return replace(enriched, notes=(*enriched.notes, *notes))


def apply(argument_map: Map, answers: Answers) -> tuple[Map, tuple[Note, ...]]:
    """The map with the answers in it, and notes on them. Writing that map writes its new numbers too."""
    placer = _Placer(argument_map)
    changed = placer.place(answers.rows)
    disagreements = [each.note for each in sorted(placer.pools, key=lambda each: -each.spread) if each.note]
    notes = (*answers.notes, *placer.notes, *disagreements)
    if changed == argument_map:
        return argument_map, notes
    _compiled(changed)
    return revision_of(argument_map, changed), notes


def _compiled(argument_map: Map) -> Network:
    return compile_map(argument_map, Changes(), _MAX_CELLS)


class _Placer:
    """Defaults come first, since they may add links, and then links, since they decide which priors count."""

    def __init__(self, argument_map: Map):
        self._map = argument_map
        self._subjects = Subjects(argument_map)
        self.notes: list[Note] = []
        self.pools: list[Pool] = []

    def place(self, answers: Iterable[Answer]) -> Map:
        stages: dict[Callable[[list[_Row]], None], list[_Row]] = {
            stage: [] for stage in (self._defaults, self._links, self._priors, self._entries)
        }
        for answer in answers:
            owner, key = split_id(answer.id)
            if not key and (answer.id or not answer.texts.statement):
                self._refuse(answer, "it needs an id that ends in a key, such as Guilty.prior or A->B.strength")
                continue
            key = key or ("strength" if answer.texts.conclusion else "prior")
            stage: Callable[[list[_Row]], None]
            if named_default(owner, key) and not self._is_statement(owner, key, answer):
                stage = self._defaults
            else:
                stage = self._priors if key == "prior" else self._entries if is_of_statement(key) else self._links
            stages[stage].append(_Row(answer, owner, key))
        for stage, rows in stages.items():
            if rows:
                stage(rows)
        return self._map

    def _is_statement(self, owner: str, key: str, answer: Answer) -> bool:
        """A statement may have the title 'defaults'."""
        subject = self._subjects.named(owner, key) if owner in self._map.statements else None
        return subject is not None and subject.texts == answer.texts

    def _defaults(self, rows: list[_Row]) -> None:
        offered, settings = defaults_of(self._map), self._map.settings
        answered = (named_default(row.owner, row.key) for row in rows if row.answer.standing in ("answered", "unsure"))
        given = {each.spelling for each in answered if each}

        def find(row: _Row) -> tuple[Default, _Number]:
            wanted = named_default(row.owner, row.key) or Default("")
            if wanted.spelling not in offered and wanted.stand_in.spelling in offered:
                if wanted.stand_in.spelling in given:
                    raise UnplacedError(f"this map takes '{wanted.stand_in.id}' instead", "unused-default")
                wanted = wanted.stand_in
            if wanted.spelling not in offered:
                names = [each.name for each, *_ in offered.values() if each.group == wanted.group and each.name]
                other_key = [each.id for each, *_ in offered.values() if each._replace(key=wanted.key) == wanted]
                hint = (
                    f"Did you mean '{other_key[0]}'?"
                    if other_key and wanted.name
                    else suggestion(wanted.name, names, "")
                )
                raise UnplacedError(f"nothing on this map takes that default. {hint}", "unused-default")
            default = offered[wanted.spelling][0]
            return default, _Number(default.id, default.value(settings), default.stated(settings) is not None)

        found = self._values(rows, find)
        values = {each: value.number for default, value in found.items() for each in offered[default.spelling]}
        changed = with_defaults(settings, values)
        if changed.defaults.rephrase != settings.defaults.rephrase:  # that decides which links there are
            from argodds_converters import aif

            self._map = aif.reread(self._map, changed)
            self._subjects = Subjects(self._map)
        self._map = replace(self._map, settings=changed)

    def _links(self, rows: list[_Row]) -> None:
        network = _compiled(self._map)
        current = {each.id: each.value for each in network.numbers}

        def find(row: _Row) -> tuple[tuple[Subject, str], _Number]:
            subject = self._subjects.find(row.owner, row.key, row.answer)
            for link_id in subject.links:
                self._check_key(link := self._map.links[link_id], row.key, network)
            number_id, stated = f"{subject.name}.{row.key}", editing.link_value(link, row.key)
            origin = link.origins.get(row.key.partition(".")[0])
            value = current.get(number_id) if stated is None else stated
            return (subject, row.key), _Number(number_id, value, origin is not None, origin.source if origin else None)

        values = self._values(rows, find)
        by_subject: dict[Subject, dict[str, Value]] = {}
        for (subject, key), value in values.items():
            halves = [key.partition(".")[0] + half for half in editing.HALVES] if "." in key else []
            links = [self._map.links[each] for each in subject.links]
            if any((subject, h) not in values and editing.link_value(x, h) is None for h in halves for x in links):
                message = f"'{subject.name}.{key}' is not placed: the other half of its pair has no answer."
                self.notes.append(Note("unplaced", message, value.origin.place))
            else:
                by_subject.setdefault(subject, {})[key] = value
        self._map = editing.with_link_values(self._map, by_subject)

    def _check_key(self, link: Link, key: str, network: Network) -> None:
        name, kind = key.partition(".")[0], network.switches[link.id].kind
        if name not in (*_KINDS, "holds", "otherwise"):
            raise UnplacedError(f"only a default has the key '{name}'")
        if kind in ("contradiction", "table", "constraint"):
            raise UnplacedError(f"the link '{link.id}' is a {kind}, and has no numbers of its own")
        if (kind == "undercut" or link.target in self._map.structures) and name not in ("strength", "holds"):
            raise UnplacedError(f"the link '{link.id}' is aimed at an inference, so it has no '{name}'")
        if name in _KINDS and (other := next((each for each in _KINDS if each in link.origins), name)) != name:
            raise UnplacedError(f"the link '{link.id}' has a '{other}', and a link has one kind")

    def _priors(self, rows: list[_Row]) -> None:
        network, statements = _compiled(self._map), self._map.statements
        events = network.statements
        numbers = {events[each.statement][0]: each for each in network.numbers if each.id.endswith(".prior")}
        signs = (self._map.links[link] for link, switch in network.switches.items() if switch.kind == "evidence")
        pairs = Counter(events[link.premises[0]][0] for link in signs)  # pooled evidence may have a prior

        def find(row: _Row) -> tuple[str, _Number]:
            key = self._subjects.find(row.owner, row.key, row.answer).statement or ""
            variable = events[key][0]
            if (number := numbers.get(variable)) is None and pairs[variable] < 2:
                raise UnplacedError(f"other numbers give the chance of '{statements[key].name}', so it has no prior")
            first = number.statement if number else network.about[variable]
            found = _Number(f"{statements[first].name}.prior", None, False, None, events[key] != events[first])
            if number:
                found = found._replace(value=number.value, is_stated=not number.default, source=number.source)
            return first, found

        values = self._values(rows, find)
        for key, value in values.items():
            if (earning := network.earning.get(events[key][0])) is not None and network.values[earning]:
                message = (
                    f"with a prior, '{statements[key].name}' counts as a reason even if every argument for it fails."
                )
                self.notes.append(Note("unearned", message, value.origin.place))
        self._map = editing.with_priors(self._map, values, events)

    def _entries(self, rows: list[_Row]) -> None:
        tables: dict[str, dict[str, tuple[int, int]]] = {}

        def find(row: _Row) -> tuple[tuple[str, tuple[int, int]], _Number]:
            statement = self._map.statements[self._subjects.find(row.owner, row.key, row.answer).statement or ""]
            if statement.key not in tables:
                tables[statement.key] = table_entries(self._map, statement)
            entry, table = tables[statement.key].get(row.key), statement.keys.table
            if table is None or entry is None:
                raise UnplacedError(f"'{statement.name}' has no table with that entry")
            value, source = float(table.chances[entry]), statement.origins["table"].source
            return (statement.key, entry), _Number(f"{statement.name}.{row.key}", value, True, source)

        _compiled(self._map)  # so that each table has the shape that its states call for
        by_statement: dict[str, dict[tuple[int, int], Value]] = {}
        for (key, entry), value in self._values(rows, find).items():
            by_statement.setdefault(key, {})[entry] = value
        self._map = editing.with_entries(self._map, by_statement)

    def _values(self, rows: list[_Row], find: Callable[[_Row], tuple[_Target, _Number]]) -> dict[_Target, Value]:
        """One value for each number that the rows change."""
        found: dict[_Target, tuple[_Number, str, list[Vote]]] = {}
        for row in rows:
            try:
                target, number = find(row)
            except UnplacedError as error:
                self._refuse(row.answer, error.reason, error.kind)
                continue
            value, standing = row.answer.value(row.key), row.answer.standing
            value = complement(value) if number.is_negated else value
            is_unchanged = is_same(value, math.nan if number.value is None else number.value)
            if standing == "shown":
                if not is_unchanged and number.value is not None:
                    message = (
                        f"'{number.id}' stays {number.value:.6g}, since the row that shows {value:.6g} has no answer."
                    )
                    self.notes.append(Note("no-answer", message, row.answer.place))
            elif not ((standing == "kept" and number.is_stated) or (standing == "unsure" and is_unchanged)):
                found.setdefault(target, (number, row.key, []))[2].append(Vote(value, row.answer))
        return {target: self._pooled(*each) for target, each in found.items()}

    def _pooled(self, number: _Number, key: str, votes: list[Vote]) -> Value:
        answered = [vote for vote in votes if vote.answer.standing != "kept"]
        self.pools.append(pool(number.id, key, answered or votes))
        value = self.pools[-1].value
        if not answered:
            message = f"'{number.id}' had fallen back to a default, and gets the sheet's {value.number:.6g} again."
            self.notes.append(Note("restored", message, value.origin.place))
        elif number.source and value.origin.source in (None, number.source) and value.number != number.value:
            message = f"'{number.id}' has a new value, but still cites '{number.source}'."
            self.notes.append(Note("old-source", message, value.origin.place))
        return value

    def _refuse(self, answer: Answer, reason: str, kind: str = "unplaced") -> None:
        end = "" if reason.rstrip().endswith((".", "?")) else "."
        self.notes.append(Note(kind, f"'{answer.name}' is not placed: {reason.rstrip()}{end}", answer.place))
