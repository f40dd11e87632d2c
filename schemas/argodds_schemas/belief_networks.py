"""A plain Bayesian network, as Netica, GeNIe and their like hold one: nodes with tables, and no arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from argodds_schemas.network import Array
from argodds_schemas.problems import Note, Place

Box = tuple[int, int, int, int]  # the center's x and y, the width and the height, in pixels from the top left


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Array  # a row for each combination of the parents' states, the last varying fastest; each adds up to 1
    title: str = ""
    comment: str = ""
    state_titles: tuple[str, ...] = ()  # one for each state, or none
    finding: str | None = None  # a state
    results: str = ""  # our results, as one line of ASCII
    fields: Mapping[str, str] = field(default_factory=dict)  # our own data, in ASCII
    is_helper: bool = False  # it stands for no statement, and is there to make the others' tables exact
    box: Box | None = None
    place: Place | None = None


@dataclass(frozen=True, eq=False, repr=False)
class BeliefNetwork:
    name: str
    nodes: Mapping[str, Node]  # by id, each after its parents
    title: str = ""
    comment: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
