"""A map with its network and its theses, and several of those as one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from argodds.analysis.model import max_cells
from argodds.compile import compile_map
from argodds.compile.theses import Theses, find_theses
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.network import Event, Factor, Finding, Network, Switch


class Compiled(NamedTuple):
    map: Map
    network: Network
    theses: Theses

    @classmethod
    def of(cls, argument_map: Map, changes: Changes, memory: float) -> "Compiled":
        network = compile_map(argument_map, changes, max_cells(memory))
        return cls(argument_map, network, find_theses(argument_map, network.statements, changes.thesis))


def side_by_side(members: Sequence[Compiled]) -> Compiled:
    """The members as the separate parts of one map, with all that its statements, links and findings need.

    Statements and links are filed under longer keys, but keep their own, so that results name them as usual.
    """
    statements: dict[str, Statement] = {}
    links: dict[str, Link] = {}
    events: dict[str, Event] = {}
    switches: dict[str, Switch] = {}
    findings: dict[int, Finding] = {}
    earning: dict[int, int] = {}
    sizes: list[int] = []
    about: list[str] = []
    factors: list[Factor] = []
    theses = Theses([], {}, [])
    slot = 0  # of the member's first parameter, as `first` is its first variable
    for index, (argument_map, network, own) in enumerate(members):
        prefix, first, part = f"{index} ", len(sizes), len(theses.keys)
        for key, statement in argument_map.statements.items():
            variable, state = network.statements[key]
            statements[prefix + key], events[prefix + key] = statement, (first + variable, state)
        for key, (kind, conclusion, parameter) in network.switches.items():
            links[prefix + key] = argument_map.links[key]
            switches[prefix + key] = Switch(kind, prefix + conclusion, None if parameter is None else slot + parameter)
        for variable, finding in network.findings.items():
            findings[first + variable] = finding._replace(parameter=slot + finding.parameter)
        earning |= {first + variable: slot + parameter for variable, parameter in network.earning.items()}
        factors += [
            Factor(formula, tuple(map(first.__add__, scope)), tuple(map(slot.__add__, parameters)), entries)
            for formula, scope, parameters, entries in network.factors
        ]
        sizes += network.sizes
        about += map(prefix.__add__, network.about)
        theses.keys.extend(map(prefix.__add__, own.keys))
        theses.part_of.update({first + variable: part + each for variable, each in own.part_of.items()})
        slot += len(network.values)
    values = np.concatenate([each.network.values for each in members])
    network = Network(sizes, about, {}, factors, values, events, (), {}, (), (), switches, findings, earning, False, ())
    return Compiled(Map(statements, links), network, theses)
