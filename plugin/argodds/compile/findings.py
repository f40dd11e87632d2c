"""What is known: the file's findings, less those retracted, with those that replace them."""

from typing import NamedTuple

from argodds.compile.builder import Builder
from argodds_schemas.maps import Map, Statement
from argodds_schemas.network import Finding, Observation
from argodds_schemas.problems import MeaningError, Place, listing

_TRUTH_VALUES = {"true": 0, "yes": 0, "1": 0, "false": 1, "no": 1, "0": 1}


class Observed(NamedTuple):
    statement: Statement
    state: int  # of the statement, which is the other state of the variable for a contradictory
    place: Place | None


def chosen_findings(builder: Builder) -> dict[int, Observed]:
    argument_map, changes = builder.map, builder.changes
    in_file = [
        _observed(statement, statement.keys.observed, statement.place_of("observed"))
        for statement in argument_map.statements.values()
        if statement.keys.observed is not None
    ]
    asked = [_asked(argument_map, name, str(value)) for name, value in changes.observe.items()]
    retracted = [argument_map.find(name) for name in changes.retract]

    def variable(statement: Statement) -> int:
        return builder.events[statement.key][0]

    observed = {variable(each.statement) for each in in_file}
    for statement in retracted:
        if variable(statement) not in observed:
            builder.note("no-change", f"'{statement.name}' has no finding to retract.", statement.place)
    replaced = {*map(variable, retracted), *(variable(each.statement) for each in asked)}
    findings: dict[int, Observed] = {}
    for each in [each for each in in_file if variable(each.statement) not in replaced] + asked:
        first = findings.setdefault(variable(each.statement), each)
        if _variable_state(builder, first) != _variable_state(builder, each):
            message = f"the findings on {listing([first.statement.name, each.statement.name])} cannot both hold"
            raise MeaningError(message, each.place, "Retract one of them.", [first.place])
    return findings


def add_findings(builder: Builder, findings: dict[int, Observed]) -> None:
    for variable, each in findings.items():
        parameter = builder.parameter(_variable_state(builder, each))
        builder.factor(Observation(builder.sizes[variable]), (variable,), (parameter,))
        state = each.statement.states[each.state]
        builder.findings[variable] = Finding(each.statement.key, state, parameter, each.place)


def _variable_state(builder: Builder, observed: Observed) -> int:
    return observed.state ^ builder.events[observed.statement.key][1]


def _asked(argument_map: Map, name: str, state: str) -> Observed:
    """The command line splits at the last =, which is too late for a state such as `>=7.5`."""
    title, equals, rest = name.partition("=")
    if equals and name not in argument_map.statements and title in argument_map.statements:
        name, state = title, f"{rest}={state}"
    return _observed(argument_map.find(name), state, None)


def _observed(statement: Statement, written: str, place: Place | None) -> Observed:
    states = statement.states
    alike = [state for state in states if state == written] or [s for s in states if s.lower() == written.lower()]
    if len(alike) == 1:
        return Observed(statement, states.index(alike[0]), place)
    if written.lower() in _TRUTH_VALUES and len(states) == 2:
        return Observed(statement, _TRUTH_VALUES[written.lower()], place)
    fix = f"Write one of {listing(states, most=20)}."
    if written.lstrip(".")[:1].isdigit() and len(states) == 2:
        fix += (
            " An uncertain finding would be {likelihood: [4, 1]} or {probability: 0.8}, which this version does not"
            " support. Add a piece of evidence for the statement, and observe that."
        )
    raise MeaningError(f"'{written}' is not a state of '{statement.name}'", place, fix)
