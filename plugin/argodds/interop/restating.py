"""Any map in the terms that Argdown has, with the same beliefs.

Each statement keeps its key, and each link its id. A link stays a relation where it can. Otherwise:

    a support    becomes an argument with one step
    an attack    becomes such an argument for its target's contradictory
    the rest     start at a new statement, their grounds, which is true exactly while such a step is on

Steps have defaults and a rule of earning that other links lack. So both maps are compiled, and whatever number comes
out differently is stated.
"""

import math
from collections import Counter
from dataclasses import replace
from typing import Any, TypeVar

from argodds.analysis import beliefs
from argodds.compile import compile_map
from argodds.compile.arcs import weighted_arcs
from argodds.compile.builder import Builder
from argodds.compile.readings import conclusion_of, read_links
from argodds.compile.theses import find_theses
from argodds.compile.variables import add_variables
from argodds.interop.importing import NetworkSource
from argodds_converters.argdown.reading_order import in_reading_order
from argodds_converters.names import UniqueNames
from argodds_schemas.changes import Changes
from argodds_schemas.keys import Defaults, LinkKeys, Settings, StatementKeys
from argodds_schemas.maps import Link, Map, Origin, Statement, Structure
from argodds_schemas.numbers import STRENGTHS
from argodds_schemas.problems import LimitError, Note, listing

_MAX_CELLS = 2**24  # for the tallies of wide claims, whose tables are not needed here
_MEMORY = 1.0  # gigabytes, for comparing beliefs
_Keyed = TypeVar("_Keyed", Statement, Link)
_Defaults = TypeVar("_Defaults", bound=Defaults)


def restated(argument_map: Map) -> Map:
    """A map that `compose` can write. Its notes are those on what had to be left out."""
    source = argument_map.source
    if isinstance(source, NetworkSource) or (source and source.format in ("argdown", "argdown-json")):
        return replace(argument_map, notes=())
    meant = _Meaning(argument_map)
    # Structures and untitled statements come from Argdown, and so does their order.
    is_laid_out = argument_map.structures or any(map(_is_untitled, argument_map.statements.values()))
    # Which links of a circle count depends on order and on distances. If they cannot be kept, the circle is cut.
    for reorder, left_out in ((not is_laid_out, set()), (False, set()), (not is_laid_out, _closing_circles(meant))):
        said = _Restater(meant, left_out).map(reorder)
        if meant.weighted == _Meaning(said).weighted & argument_map.links.keys():
            break
    said = _with_priors_of(argument_map, said)
    return replace(said, notes=(*said.notes, *_shortfall(argument_map, said)))


class _Meaning:
    """How each link of a map is read, which of them have weight, and the theses that this turns on."""

    def __init__(self, argument_map: Map):
        self.map = argument_map
        builder = Builder(argument_map, Changes(), _MAX_CELLS)
        self.readings = read_links(builder)
        add_variables(builder, self.readings)
        self.weighted = {arc.reading.link.id for arc in weighted_arcs(builder, self.readings)}
        self.theses = find_theses(argument_map, builder.events).keys


def _closing_circles(meant: _Meaning) -> set[str]:
    """The reasons that have no weight, and the undercuts that lead to them."""

    def is_idle(link: Link) -> bool:
        while link.at_link:
            link = meant.map.links[link.target]
        is_arc = meant.readings[link.id].kind in ("reason", "evidence", "cause")
        return is_arc and link.argument is None and link.id not in meant.weighted

    return {link.id for link in meant.map.links.values() if is_idle(link)}


class _Restater:
    def __init__(self, meant: _Meaning, left_out: set[str]):
        self._meant, self._old = meant, meant.map
        self._left_out = [link for link in self._old.links.values() if link.id in left_out]
        self._kept = [link for link in self._old.links.values() if link.id not in left_out]
        self._statements, self._structures = dict(self._old.statements), dict(self._old.structures)
        self._links: dict[str, Link] = {}
        self._contradictories: dict[str, str] = {}
        self._switched_at: dict[str, str] = {}  # the step that an undercut of each link is aimed at
        self._names = UniqueNames()
        for name in {*self._old.links, *(key.strip("<>") for key in self._statements)}:
            self._names.claim(name)
        self._is_strict = any(link.strict for link in self._kept)
        self._undercut = {link.target for link in self._kept if link.at_link}
        self._repeats = Counter(_ends(link) for link in self._kept if link.argument is None)
        self._uses = Counter(key for link in self._kept for key in link.premises)
        self._uses.update(link.target for link in self._kept if link.type == "undercut" and not link.at_link)

    def map(self, reorder: bool) -> Map:
        for link in self._kept:
            self._restate(link._replace(type="undercut") if link.at_link else link)
        links = {link.id: self._as_read(self._aimed(link)) for link in self._links.values()}
        is_first_structure = self._structures and not self._old.structures
        settings = _for_steps(self._old.settings) if is_first_structure else self._old.settings
        said = Map(self._statements, links, self._structures, settings, tuple(self._notes()), self._old.source)
        said = self._with_strengths(said)
        if reorder:
            said = in_reading_order(said, self._meant.theses)
        marked = set(self._meant.theses).difference(_Meaning(said).theses)
        theses = {key: _stating(said.statements[key], thesis=True) for key in marked}
        return replace(said, statements={**said.statements, **theses})

    def _restate(self, link: Link) -> None:
        target = None if link.at_link else self._statements[link.target]
        is_at_statement = target is not None and target.key not in self._structures
        if link.argument or self._stays_a_relation(link, is_at_statement):
            self._links[link.id] = link
            if link.argument:
                self._switched_at[link.id] = link.id
        elif link.type == "support" and is_at_statement:
            self._add_step(link, f"For {link.target}")
        elif link.type == "attack" and is_at_statement and target and _can_be_turned(link, target):
            keys = link.keys.model_copy(update={"likelihood": link.keys.likelihood and link.keys.likelihood[::-1]})
            turned = link._replace(type="support", target=self._contradictory(target), keys=keys)
            self._add_step(turned, f"Against {link.target}")
        else:
            self._add_grounds(link)

    def _stays_a_relation(self, link: Link, is_at_statement: bool) -> bool:
        """An undercut of a relation is written at its premise, if that has no other link to switch off."""
        if link.type == "contradiction" or self._meant.readings[link.id].kind == "table":
            return True
        has_rule = link.schemes and link.type == "support" and is_at_statement
        needs_a_name = link.id in self._undercut and self._uses[link.premises[0]] > 1
        return not (len(link.premises) > 1 or has_rule or needs_a_name or self._repeats[_ends(link)] > 1)

    def _add_statement(self, key: str, text: str, link: Link, tags: tuple[str, ...] = ()) -> str:
        self._statements[key] = Statement(key, key, text, StatementKeys.model_construct(), {}, tags, link.place)
        return key

    def _add_step(self, link: Link, title: str) -> None:
        argument = self._add_statement(f"<{self._names.claim(title)}>", "", link, link.tags)
        self._structures[argument] = Structure(link.premises, (link.id,))
        self._links[link.id] = link._replace(argument=argument, owner=link.id)
        self._switched_at[link.id] = link.id

    def _contradictory(self, statement: Statement) -> str:
        if statement.key not in self._contradictories:
            key = self._contradictories[statement.key] = self._names.claim(f"Not {statement.key}")
            link_id = self._names.claim(f"{statement.key}><{key}")
            link = Link(link_id, "contradiction", (statement.key,), key, LinkKeys.model_construct(), {}, link_id)
            self._add_statement(key, statement.text and f"It is not the case that: {statement.text}", link)
            self._links[link_id] = link
        return self._contradictories[statement.key]

    def _add_grounds(self, link: Link) -> None:
        """A sure cause of a statement that is otherwise false makes that statement the conjunction of its premises."""
        word = {"support": "Support", "attack": "Attack", "undercut": "Undercut"}[link.type]
        title = f"{word} at {conclusion_of(self._old, link)}"
        text = f"The premises of this {word.lower()} are true, and nothing undercuts it."
        key = self._add_statement(self._names.claim(f"{title} applies"), text, link)
        self._statements[key] = _stating(self._statements[key], prior=0.0)
        step_id = self._names.claim(f"{title}->{key}")
        step = Link(step_id, "support", link.premises, key, LinkKeys.model_construct(), {}, step_id, place=link.place)
        self._add_step(_stating(step._replace(schemes=link.schemes), power=1.0), title)
        self._links[link.id] = link._replace(premises=(key,), schemes=(), owner=link.id)
        self._switched_at[link.id] = step_id

    def _aimed(self, link: Link) -> Link:
        if not link.at_link:
            return link
        if link.target in self._switched_at:
            return link._replace(target=self._switched_at[link.target])
        return link._replace(target=self._links[link.target].premises[0], at_link=False)

    def _as_read(self, link: Link) -> Link:
        """In Argdown, a link's tags are those of where it starts, and strict mode holds for the whole map."""
        is_between_statements = link.type in ("support", "attack") and "<" not in (link.premises[0][0], link.target[0])
        return link._replace(
            tags=self._statements[link.argument or link.premises[0]].tags,
            schemes=link.schemes if link.argument else (),
            strict=self._is_strict and (link.argument is not None or is_between_statements),
        )

    def _with_strengths(self, said: Map) -> Map:
        links = dict(said.links)
        for link_id, now in read_links(Builder(said, Changes(), _MAX_CELLS)).items():
            before = self._meant.readings.get(link_id, now)
            if before.kind != now.kind and before.kind in ("reason", "evidence"):
                links[link_id] = _stating(links[link_id], reading=before.kind)._replace(owner=link_id)
            if before.strength != now.strength:
                links[link_id] = _stating(links[link_id], strength=before.strength)._replace(owner=link_id)
        return replace(said, links=links)

    def _notes(self) -> list[Note]:
        why = "they have no weight here, but in Argdown they would change which links of a circle count"
        notes = [Note("not-carried", f"the links {listing(each.id for each in self._left_out)} are left out: {why}.")]
        notes *= bool(self._left_out)
        for link in self._kept:
            if link.schemes and link.id not in self._switched_at:
                message = f"the scheme {listing(link.schemes)} of '{link.id}' is left out: only a step can name one."
                notes.append(Note("not-carried", message, link.place))
        return notes


def _is_untitled(statement: Statement) -> bool:
    return bool(statement.text) and statement.key.startswith(statement.text)


def _ends(link: Link) -> tuple[object, ...]:
    return link.at_link or link.type, frozenset(link.premises), link.target


def _can_be_turned(attack: Link, target: Statement) -> bool:
    """Preventers act after causes, so one is not the same as a cause of the contradictory."""
    return len(target.states) == 2 and attack.keys.power is None and attack.keys.chance is None


def _stating(holder: _Keyed, **values: Any) -> _Keyed:
    origins = {"as" if key == "reading" else key: Origin(None) for key in values}
    return holder._replace(keys=holder.keys.model_copy(update=values), origins={**holder.origins, **origins})


def _for_steps(settings: Settings) -> Settings:
    """Settings under which a step is as strong as a relation, and its premises are not granted."""

    def levelled(defaults: _Defaults, prior: float | None = None, strength: float | None = None) -> _Defaults:
        premise = prior if defaults.prior is None else defaults.prior
        return defaults.model_copy(update={"premise": premise, "inference": defaults.strength or strength})

    old = settings.defaults
    refined = {name: {key: levelled(each) for key, each in getattr(old, name).items()} for name in ("tags", "schemes")}
    defaults = levelled(old, 0.5, STRENGTHS["moderate"]).model_copy(update=refined)
    return settings.model_copy(update={"defaults": defaults})


def _shortfall(original: Map, said: Map) -> list[Note]:
    """A map that was Argdown, and then gained links in a graph editor, may mix the two beyond what Argdown can say."""
    links = original.links.values()
    is_mixed = original.structures or original.table_parents() or any(map(_is_argdowns_own, links))
    if not is_mixed or said.links == original.links:
        return []
    try:
        before, after = (beliefs(each, Changes(), _MEMORY) for each in (original, said))
    except LimitError:
        return [Note("changed", "in Argdown's terms the beliefs may differ, and this map is too large to check that.")]
    moved = [original.statements[key].name for key in before if abs(before[key] - after[key]) > 1e-9]
    message = f"Argdown cannot say exactly what this map does, so the beliefs in {listing(moved)} differ there."
    return [Note("changed", message)] * bool(moved)


def _is_argdowns_own(link: Link) -> bool:
    return link.strict or link.type == "contradiction" or (link.type == "undercut" and not link.at_link)


def _with_priors_of(original: Map, said: Map) -> Map:
    """State each prior whose default has changed, or that must lift the rule of earning."""
    if len(said.structures) == len(original.structures):
        return said
    before, after = (compile_map(each, Changes(), _MAX_CELLS) for each in (original, said))
    now = {number.id: number.value for number in after.numbers}
    statements = dict(said.statements)
    for number in before.numbers:
        key = number.statement
        if number.id == f"{statements[key].name}.prior":
            must_earn = after.statements[key][0] in after.earning and before.statements[key][0] not in before.earning
            if must_earn or not math.isclose(number.value, now.get(number.id, math.nan)):
                statements[key] = _stating(statements[key], prior=number.value)
    return replace(said, statements=statements)
