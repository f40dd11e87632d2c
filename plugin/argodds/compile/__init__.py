"""A Map to a Network: what a map means, as docs/meaning.md tells it.

readings    each link's kind and strength, with the defaults
variables   which statements are one variable
arcs        which links have weight
gates       when a link is on
families    each variable's table, from formulas and, for wide claims, tallies
findings    what is known
"""

from collections.abc import Collection

from argodds.compile.arcs import weighted_arcs
from argodds.compile.builder import Builder
from argodds.compile.families import add_families
from argodds.compile.findings import add_findings, chosen_findings
from argodds.compile.gates import Gates
from argodds.compile.readings import read_links
from argodds.compile.variables import add_variables
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.network import Network


def compile_map(argument_map: Map, changes: Changes, max_cells: float, untallied: Collection[str] = ()) -> Network:
    """The `untallied` statements get one table for all their reasons, however many those are."""
    builder = Builder(argument_map, changes, max_cells)
    readings = read_links(builder)
    add_variables(builder, readings)
    arcs = weighted_arcs(builder, readings)
    findings = chosen_findings(builder)
    gates = Gates(builder, readings, arcs, observed=findings.keys())
    add_families(builder, arcs, gates, untallied)
    gates.finish()
    add_findings(builder, findings)
    return builder.network()
