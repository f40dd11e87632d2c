"""Each statement's table: its start, then its causes, then its reasons."""

from collections.abc import Collection

from argodds.compile import formulas
from argodds.compile.arcs import Arc
from argodds.compile.builder import MAX_INPUTS, Builder
from argodds.compile.gates import Gates
from argodds.compile.starts import Start, Starts, require_two_states
from argodds.compile.tallies import add_tally
from argodds_schemas.network import Term, Verbatim
from argodds_schemas.problems import MeaningError

_VERBATIM = Verbatim()


def add_families(builder: Builder, arcs: list[Arc], gates: Gates, untallied: Collection[str]) -> None:
    starts = Starts(builder, arcs, gates)
    reasons: dict[int, list[Arc]] = {}
    causes: dict[int, list[Arc]] = {}
    for arc in arcs:
        if arc.reading.kind == "reason":
            reasons.setdefault(arc.event[0], []).append(arc)
        elif arc.reading.key == "power":
            causes.setdefault(arc.event[0], []).append(arc)
        elif arc.reading.kind == "constraint":
            premise, switch = gates.control(arc)
            not_both = formulas.NotBoth((builder.input(premise), builder.input(arc.event)))
            builder.factor(not_both, (premise[0], arc.event[0]), (switch,))
    _require_only_parent(builder, arcs, reasons.keys() | causes.keys())

    arguments = {builder.events[key][0] for key in builder.map.structures}
    for variable in dict.fromkeys(variable for variable, _ in builder.events.values()):
        if variable in arguments:
            continue
        start, is_evidence = starts.of(variable), variable in starts.evidence
        if variable in causes:
            takes_reasons = variable in reasons and not is_evidence
            start = _with_causes(builder, gates, start, causes[variable], takes_reasons)
        if is_evidence or variable not in reasons:
            formula = _VERBATIM if type(start.formula) is formulas.Stated else start.formula
            builder.factor(formula, (*start.inputs, variable), start.parameters)
        if variable in reasons:
            even_odds = Start(formulas.Prior(), [], [builder.constant(0.5)]) if is_evidence else None
            is_wide = len(reasons[variable]) > MAX_INPUTS and builder.about[variable] not in untallied
            _add_reasons(builder, gates, even_odds or start, reasons[variable], is_wide)
    starts.priors.refuse_unused()
    for key in builder.map.structures:
        argument = builder.map.statements[key]
        for name in argument.origins.keys() & {"states", "given", "table"}:
            message = f"'{name}' has no effect: an argument with a structure is as likely as its last step"
            raise MeaningError(message, argument.place_of(name), "Put it on a statement.")


def _require_only_parent(builder: Builder, arcs: list[Arc], with_parents: set[int]) -> None:
    for arc in arcs:
        if arc.reading.is_backward and arc.event[0] in with_parents:
            message = f"a cause with a likelihood must be the only parent of '{builder.name(arc.conclusion)}'"
            fix = "Remove 'as: cause' to read it as evidence, or give it a 'power'."
            raise MeaningError(message, arc.reading.link.place_of("as"), fix)


def _add_reasons(builder: Builder, gates: Gates, start: Start, arcs: list[Arc], is_wide: bool) -> None:
    variable = arcs[0].event[0]
    inputs, parameters, controls, terms = list(start.inputs), list(start.parameters), [], []
    for arc in arcs:
        reading = arc.reading
        strength = reading.parameter(builder, "strength", reading.strength)
        exponent = reading.sign * (-arc.share if arc.event[1] else arc.share)
        if arc.floor > 1:
            builder.floors[strength] = arc.floor
        if is_wide:
            terms.append(Term(gates.gate(reading), strength, exponent))
        else:
            premise, switch = gates.control(arc, exponent)
            inputs.append(premise[0])
            controls.append(builder.input(premise))
            parameters += (strength, switch)
    if terms:
        total, totals, offset = add_tally(builder, builder.about[variable], terms)
        builder.factor(
            formulas.ReasonsByTally(start.formula, totals), (*inputs, total, variable), [*parameters, offset]
        )
    else:
        builder.factor(formulas.Reasons(start.formula, tuple(controls)), (*inputs, variable), parameters)


def _with_causes(builder: Builder, gates: Gates, start: Start, arcs: list[Arc], takes_reasons: bool) -> Start:
    """A noisy-OR, with the preventers last."""
    variable = arcs[0].event[0]
    about = builder.about[variable]
    require_two_states(builder, variable, arcs[0])
    if len({arc.event for arc in arcs}) > 1 and len({arc.favors for arc in arcs}) > 1:
        message = f"'{builder.name(about)}' and its contradictory both have causes, so it is unclear which prevail"
        fix = "Write them all under one of the two, where preventers are applied last."
        raise MeaningError(message, arcs[-1].reading.link.place_of("power"), fix)

    def power(arc: Arc) -> int:
        return arc.reading.parameter(builder, "power", arc.reading.link.keys.power or 0.0)

    formula, inputs, parameters = start.formula, list(start.inputs), list(start.parameters)
    if takes_reasons and len(arcs) > MAX_INPUTS:
        # Reasons need the chance that the causes leave, which a chain of true-or-false variables cannot carry.
        for group in filter(None, ([arc for arc in arcs if arc.reading.sign == sign] for sign in (1, -1))):
            terms = [Term(gates.gate(arc.reading), power(arc), 1.0, is_power=True) for arc in group]
            total, totals, offset = add_tally(builder, about, terms)
            formula = formulas.CausedByTally(formula, totals, group[0].favors[1])
            inputs.append(total)
            parameters.append(offset)
        return Start(formula, inputs, parameters)
    for count, arc in enumerate(sorted(arcs, key=lambda arc: -arc.reading.sign)):
        if count and count % MAX_INPUTS == 0:
            so_far = builder.helper(about, f"{builder.name(about)}, by its first {count} causes")
            builder.factor(formula, (*inputs, so_far), parameters)
            formula, inputs, parameters = formulas.Copy(2), [so_far], []
        cause, switch = gates.control(arc)
        formula = formulas.Caused(formula, builder.input(cause), arc.favors[1])
        inputs.append(cause[0])
        parameters += (power(arc), switch)
    return Start(formula, inputs, parameters)
