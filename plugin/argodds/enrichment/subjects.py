"""The statements and links that numbers are about, and how a row finds its own: by id, then by text."""

import re
import unicodedata
from functools import cached_property
from itertools import product
from typing import NamedTuple

from argodds.enrichment.answers import Answer, Texts
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.problems import listing, printable

_LONGEST_TEXT = 30_000  # a cell holds 32,767 characters
_TWINS_SHOWN = 4
_VERBS = {"support": "supports", "attack": "attacks", "undercut": "undercuts", "contradiction": "contradicts"}
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff")
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


class UnplacedError(Exception):
    """A row has no place in this map. The message says why."""

    def __init__(self, reason: str, kind: str = "unplaced"):
        super().__init__(reason)
        self.reason = reason
        self.kind = kind  # of its note


class Subject(NamedTuple):
    """A statement, a link, or all the links that one statement's keys serve."""

    name: str
    texts: Texts
    statement: str | None = None
    links: tuple[str, ...] = ()


class Subjects:
    def __init__(self, argument_map: Map):
        self._map = argument_map
        # In AIF, the node of each statement and of each link.
        self._statement_nodes: dict[str, str] = getattr(argument_map.source, "statement_ids", {})
        self._link_nodes: dict[str, str] = getattr(argument_map.source, "link_ids", {})

    def named(self, name: str, key: str) -> Subject | None:
        """The subject of the number whose id is that name and that key."""
        return self._by_name.get((is_of_statement(key), name))

    def node_of_twin(self, subject: Subject) -> str | None:
        """Its node's id, if only its place in the file gives it another name than one with the same texts."""
        first = subject.statement or self._map.links[subject.links[0]].premises[0]
        if self._statement_nodes.get(first) != first or len(self._twins(subject)) < 2:
            return None
        return first if subject.statement or subject.links[1:] else self._link_nodes[subject.links[0]]

    def _twins(self, subject: Subject) -> list[Subject]:
        return self._by_text.get(Texts(*map(plain, subject.texts)), [])

    def find(self, name: str, key: str, answer: Answer) -> Subject:
        """The subject with that name, unless its text is another. Then the only one with that text."""
        of_statement, wanted = is_of_statement(key), Texts(*map(plain, answer.texts))
        what = "statement" if of_statement else "link"
        at_node = self._by_node.get((of_statement, name))
        named = self.named(name, key) or at_node or self._only(self._by_plain_name.get((of_statement, plain(name)), []))
        if named and _fits(wanted, named):
            if named != at_node and self.node_of_twin(named):
                ids = listing(
                    f"{self.node_of_twin(each) or each.name}.{key}" for each in self._twins(named)[:_TWINS_SHOWN]
                )
                raise UnplacedError(f"several {what}s have its text. Tell them apart by their nodes, as in {ids}")
            return named
        alike = [each for each in self._by_ends.get((wanted.statement, wanted.conclusion), ()) if _fits(wanted, each)]
        alike = [each for each in alike if bool(each.statement) == of_statement]
        if found := self._only(alike):
            if answer.has_twin:
                raise UnplacedError(f"the {what} with its text has another id, and another row has that text too")
            return found
        if alike:
            raise UnplacedError(f"{len(alike)} {what}s have its text, and none has its id")
        if named:
            now = " ".join(filter(None, named.texts))
            raise UnplacedError(f"its id now names '{now[:200]}'. If that is the same {what}, empty the row's texts")
        raise UnplacedError(f"no {what} has its id or its text")

    @staticmethod
    def _only(subjects: list[Subject]) -> Subject | None:
        return subjects[0] if len(subjects) == 1 else None

    @cached_property
    def _by_name(self) -> dict[tuple[bool, str], Subject]:
        found = {
            (True, each.name): Subject(each.name, Texts(text_of(each)), each.key)
            for each in self._map.statements.values()
        }
        served: dict[str, list[Link]] = {}
        for link in self._map.links.values():
            found[False, link.id] = self._of_links(link.id, [link])
            if link.owner != link.id:
                served.setdefault(link.owner, []).append(link)
        for owner, links in served.items():
            found[False, owner] = self._of_links(owner, links) if len(links) > 1 else found[False, links[0].id]
        return found

    @cached_property
    def _by_plain_name(self) -> dict[tuple[bool, str], list[Subject]]:
        found: dict[tuple[bool, str], list[Subject]] = {}
        for (of_statement, name), subject in self._by_name.items():
            found.setdefault((of_statement, plain(name)), []).append(subject)
        return found

    @cached_property
    def _by_node(self) -> dict[tuple[bool, str], Subject]:
        """In AIF a statement answers to `2`, and a link to `4`, `4>1` and `2->1`."""
        found: dict[tuple[bool, str], Subject] = {}
        for key, node in self._statement_nodes.items():
            for of_statement in (True, False):
                if subject := self._by_name.get((of_statement, self._map.statements[key].name)):
                    found[of_statement, node] = subject
        at_node: dict[str, list[Link]] = {}
        between: dict[str, list[Subject]] = {}
        for link_id, address in self._link_nodes.items():
            link = self._map.links[link_id]
            for node in {address, address.partition(">")[0]}:
                at_node.setdefault(node, []).append(link)
            end = (self._link_nodes if link.at_link else self._statement_nodes)[link.target]
            for key in link.premises:
                between.setdefault(f"{self._statement_nodes[key]}->{end}", []).append(self._by_name[False, link_id])
        found |= {(False, name): subjects[0] for name, subjects in between.items() if len(subjects) == 1}
        for node, links in at_node.items():
            found[False, node] = self._of_links(node, links) if links[1:] else self._by_name[False, links[0].id]
        return found

    @cached_property
    def _by_text(self) -> dict[Texts, list[Subject]]:
        found: dict[Texts, list[Subject]] = {}
        for subject in dict.fromkeys(self._by_name.values()):
            found.setdefault(Texts(*map(plain, subject.texts)), []).append(subject)
        return found

    @cached_property
    def _by_ends(self) -> dict[tuple[str, str], list[Subject]]:
        found: dict[tuple[str, str], list[Subject]] = {}
        for texts, subjects in self._by_text.items():
            found.setdefault((texts.statement, texts.conclusion), []).extend(subjects)
        return found

    def _of_links(self, name: str, links: list[Link]) -> Subject:
        premises = _joined([text_of(self._map.statements[key]) for link in links for key in link.premises])
        verbs = _joined([_VERBS[link.type] for link in links]).lower()
        conclusions = _joined([self._target_text(link) for link in links])
        return Subject(name, Texts(premises, verbs, conclusions), links=tuple(link.id for link in links))

    def _target_text(self, link: Link) -> str:
        if not link.at_link:
            return text_of(self._map.statements[link.target])
        target = self._map.links[link.target]
        premises = _joined([text_of(self._map.statements[key]) for key in target.premises])
        end = "another link" if target.at_link else text_of(self._map.statements[target.target])
        return f'The step from "{premises}" to "{end}"'


def is_of_statement(key: str) -> bool:
    return key.startswith(("prior", "table"))


def text_of(statement: Statement) -> str:
    return cell_text(statement.text or statement.key)


def cell_text(text: str) -> str:
    """One line that any spreadsheet can hold."""
    return " ".join(printable(_NOT_IN_XML.sub(" ", text)).split())[:_LONGEST_TEXT]


def plain(text: str) -> str:
    """A text without what editors and spreadsheets change unasked."""
    return unicodedata.normalize("NFKC", cell_text(text).translate(_TYPOGRAPHY)).casefold().lstrip("'").rstrip(". ")


def table_entries(argument_map: Map, statement: Statement) -> dict[str, tuple[int, int]]:
    """The row and the state of each entry of a statement's table, by the end of its id in lower case."""
    rows = (f"[{','.join(row)}]" if row else "" for row in table_rows(argument_map, statement))
    return {
        f"table{name}.{state}".casefold(): (row, column)
        for row, name in enumerate(rows)
        for column, state in enumerate(statement.states)
    }


def table_rows(argument_map: Map, statement: Statement) -> list[tuple[str, ...]]:
    return list(product(*(argument_map.find(name).states for name in statement.keys.given or ())))


def _joined(texts: list[str]) -> str:
    return " AND ".join(sorted(set(texts), key=plain))[:_LONGEST_TEXT]


def _fits(wanted: Texts, subject: Subject) -> bool:
    return all(not text or text == plain(own) for text, own in zip(wanted, subject.texts, strict=True))
