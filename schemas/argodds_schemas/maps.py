"""An argument map as its author wrote it, in no particular format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from argodds_schemas.keys import LinkKeys, Settings, StatementKeys
from argodds_schemas.problems import MeaningError, Note, Place, suggestion

MAX_FILE_BYTES = 256 * 2**20
MAX_STATEMENTS = 1_000_000
MAX_NESTING = 1_000

LinkType = Literal["support", "attack", "undercut", "contradiction"]
TRUE_FALSE = ("true", "false")


class Origin(NamedTuple):
    """Where a key stands, and where its author says that its value came from."""

    place: Place | None
    source: str | None = None


class Statement(NamedTuple):
    """A statement or an argument. An argument with no `Structure` is the statement that it is sound."""

    key: str
    name: str  # the key, cut short for use in ids
    text: str
    keys: StatementKeys
    origins: Mapping[str, Origin]
    tags: tuple[str, ...] = ()
    place: Place | None = None

    @property
    def states(self) -> tuple[str, ...]:
        return self.keys.states or TRUE_FALSE

    def is_called(self, name: str) -> bool:
        """Whether a person may mean it by a name, in any letter case and with or without brackets."""
        bare, key = name.strip().removeprefix("[").removesuffix("]").casefold(), self.key.strip().casefold()
        return name == self.key or bare in (key, self.name.casefold()) or f"<{bare}>" == key

    def place_of(self, key: str) -> Place | None:
        return self.origins[key].place if key in self.origins else self.place


class Link(NamedTuple):
    """A relation, or one step of a premise-conclusion structure."""

    id: str
    type: LinkType
    premises: tuple[str, ...]
    target: str  # a statement's key, or a link's id if `at_link`
    keys: LinkKeys
    origins: Mapping[str, Origin]
    owner: str  # what its numbers are named after: its own id, or the statement whose keys serve it
    at_link: bool = False
    strict: bool = False  # an entailment, a contrary, or a step in strict mode
    argument: str | None = None  # the argument that it is a step of
    schemes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    place: Place | None = None

    def place_of(self, key: str) -> Place | None:
        return self.origins[key].place if key in self.origins else self.place


class Structure(NamedTuple):
    """The premise-conclusion structure of an argument."""

    premises: tuple[str, ...]  # the numbered premises, without the conclusions of its steps
    steps: tuple[str, ...]  # link ids


class Source(Protocol):
    """The file that a map came from, kept so that writing to the same format can patch it."""

    @property
    def format(self) -> str | None: ...


@dataclass(frozen=True, repr=False)
class Map:
    """Statements and the links between them, in the order of their file."""

    statements: Mapping[str, Statement]
    links: Mapping[str, Link]
    structures: Mapping[str, Structure] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    notes: tuple[Note, ...] = ()
    source: Source | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Map of {len(self.statements)} statements and {len(self.links)} links>"

    def table_parents(self) -> dict[str, list[str]]:
        """The keys of the statements that each table is given."""
        known = self.statements
        return {
            key: [name if name in known else self.find(name, statement.place_of("given")).key for name in given]
            for key, statement in known.items()
            if (given := statement.keys.given)
        }

    def find(self, name: str, place: Place | None = None) -> Statement:
        """The statement that a person means by a name: its key, or else the only key that is spelled much like it."""
        if name in self.statements:
            return self.statements[name]
        alike = [statement for statement in self.statements.values() if statement.is_called(name)]
        if len(alike) == 1:
            return alike[0]
        fix = suggestion(name, self.statements, "Name a statement by its title, or by its text if it has none.")
        raise MeaningError(f"the map has no statement '{name}'", place, fix)
