"""What each statement, link and finding does."""

import math

import numpy as np

from argodds.analysis.study import Propagation, Study, belief, log_odds
from argodds.inference.kernels import log_sum
from argodds_schemas.network import UNOBSERVED, Array
from argodds_schemas.results import FindingResult, LinkResult, StatementResult


def statement_results(study: Study, posterior: Propagation) -> list[StatementResult]:
    network = study.network
    joint = posterior.values[study.state_rows] + posterior.gradients[study.state_rows]
    chances = study.state_chances(log_sum(joint)).tolist()
    by_size: dict[int, list[int]] = {}
    for variable in dict.fromkeys(variable for variable, _ in network.statements.values()):
        by_size.setdefault(network.sizes[variable], []).append(variable)

    measures: dict[int, tuple[float | None, float | None, float | None, float]] = {}
    for size, variables in by_size.items():
        with_thesis = joint[study.first_states[variables][:, None] + np.arange(size)]
        observed = _if_observed(study, posterior, variables, with_thesis)
        if_each = belief(observed)
        if_not_first = belief(log_sum(observed[:, 1:], axis=1))
        spread = np.fmax.reduce(if_each, axis=1) - np.fmin.reduce(if_each, axis=1)
        information = _information(with_thesis)
        columns = (_optional(if_each[:, 0]), _optional(if_not_first), _optional(spread), information.tolist())
        measures.update(zip(variables, zip(*columns, strict=True), strict=True))

    results = []
    theses = [study.map.statements[key].key for key in study.theses.keys]
    first_states = study.first_states.tolist()
    for key, statement in study.map.statements.items():
        variable, state = network.statements[key]
        if_true, if_false, sensitivity, bits = measures[variable]
        own = chances[first_states[variable] : first_states[variable] + network.sizes[variable]]
        if state:
            own, if_true, if_false = own[::-1], if_false, if_true
        if len(own) == 2:
            sensitivity = None if if_true is None or if_false is None else if_true - if_false
        result = StatementResult(
            text=statement.text,
            thesis=theses[study.theses.part_of[variable]],
            belief=own[0],
            states=dict(zip(statement.states, own, strict=True)),
            interval=None,
            if_true=if_true,
            if_false=if_false,
            sensitivity=sensitivity,
            information=bits,
        )
        results.append(result)
    return results


def _if_observed(study: Study, propagation: Propagation, variables: list[int], joint: Array) -> Array:
    """The totals (variable, state, column) with each of some variables of one size observed in each state."""
    size, totals = joint.shape[1], joint.copy()
    known = [index for index, variable in enumerate(variables) if variable in study.network.findings]
    nodes = [study.finding_factors[variables[index]] for index in known]
    totals[known] = propagation.gradients[study.circuit.starts[nodes][:, None] + np.arange(size)]
    # A finding on a conclusion also lifts the rule that it must be earned.
    lifted = [index for index, variable in enumerate(variables) if variable in study.network.earning]
    if lifted:
        changed = np.array([_finding_parameters(study, variables[index]) for index in lifted])
        to = np.broadcast_to([np.arange(size), np.zeros(size)], (len(lifted), 2, size))
        totals[lifted] = study.what_if(propagation, changed, to)
    return totals


def link_results(study: Study, posterior: Propagation) -> tuple[LinkResult, ...]:
    network = study.network
    switches = list(network.switches.values())
    events = np.array([network.statements[switch.conclusion] for switch in switches], dtype=np.intp).reshape(-1, 2)
    marginals = log_sum(posterior.values[study.state_rows] + posterior.gradients[study.state_rows])
    is_first = np.zeros(len(marginals), dtype=bool)
    is_first[study.first_states] = True
    others = np.logaddexp.reduceat(np.where(is_first, -np.inf, marginals), study.first_states)
    odds_with = (marginals[study.first_states] - others)[events[:, 0]]
    odds_without = odds_with.copy()
    thesis_without = study.thesis_totals(posterior)[[study.part(switch.conclusion) for switch in switches]]

    live = np.array([index for index, switch in enumerate(switches) if switch.parameter is not None], dtype=np.intp)
    parameters = [switch.parameter for switch in switches if switch.parameter is not None]
    nodes = [study.switch_factors[parameter] for parameter in parameters]
    strides = np.array(
        [_stride(study, node, variable) for node, variable in zip(nodes, events[live, 0].tolist(), strict=True)]
    )
    factors, changed = np.array(nodes, dtype=np.intp), np.array(parameters, dtype=np.intp)[:, None]
    for some, tables in study.tables.edited(posterior.parameters, factors, changed, np.zeros((len(live), 1, 1))):
        cells = np.arange(len(tables))[:, None]
        joint = tables + posterior.gradients[study.circuit.starts[factors[some]] + cells]
        is_true = cells // strides[some] % study.sizes[events[live[some], 0]] == 0
        sides = np.stack([log_sum(np.where(side[..., None], joint, -np.inf), 0) for side in (is_true, ~is_true)], -1)
        thesis_without[live[some]] = log_sum(sides)
        odds_without[live[some]] = log_odds(log_sum(sides, axis=1))

    direction = 1 - 2 * events[:, 1]
    bayes_factors = _bayes_factors(direction * odds_with, direction * odds_without)
    results = []
    for link_id, switch, factor, thesis in zip(
        network.switches, switches, bayes_factors, _optional(belief(thesis_without)), strict=True
    ):
        link, only_an_arrow = study.map.links[link_id], switch.kind in ("contradiction", "table")
        results.append(
            LinkResult(
                id=link.id,
                premises=link.premises,
                conclusion=study.map.statements[switch.conclusion].key,
                target=link.target,
                kind=switch.kind,
                sign="+" if link.type == "support" else "-",
                bayes_factor=None if only_an_arrow else factor,
                thesis_without=None if only_an_arrow else thesis,
            )
        )
    return tuple(results)


def finding_results(study: Study, posterior: Propagation, alone: dict[int, float | None]) -> tuple[FindingResult, ...]:
    findings = study.network.findings
    if not findings:
        return ()
    retracted = _thesis_odds_if(study, posterior, [(UNOBSERVED, 1.0)] * len(findings))
    factors = _bayes_factors(_thesis_odds(study, posterior), retracted)
    return tuple(
        FindingResult(
            statement=each.statement, state=each.state, bayes_factor=factor, bayes_factor_alone=alone[variable]
        )
        for (variable, each), factor in zip(findings.items(), factors, strict=True)
    )


def factors_alone(study: Study, before: Propagation) -> dict[int, float | None]:
    """Each finding's Bayes factor for the thesis, from a propagation with no findings."""
    findings = study.network.findings
    if not findings:
        return {}
    observed = _thesis_odds_if(study, before, [(study.parameters[each.parameter], 0.0) for each in findings.values()])
    return dict(zip(findings, _bayes_factors(observed, _thesis_odds(study, before)), strict=True))


def _thesis_odds(study: Study, propagation: Propagation) -> Array:
    """For each finding, the log-odds of its thesis."""
    odds: Array = log_odds(study.thesis_totals(propagation))[[study.theses.part_of[v] for v in study.network.findings]]
    return odds


def _thesis_odds_if(study: Study, propagation: Propagation, to: list[tuple[float, float]]) -> Array:
    """The same, with each finding in turn given another state, and the rule of earning set to match."""
    changed = np.array([_finding_parameters(study, variable) for variable in study.network.findings])
    return log_odds(study.what_if(propagation, changed, np.array(to)[:, :, None])[:, 0])


def _finding_parameters(study: Study, variable: int) -> tuple[int, int]:
    return study.factors[study.finding_factors[variable]].parameters[0], study.network.earning.get(variable, -1)


def _stride(study: Study, factor: int, variable: int) -> int:
    scope = study.factors[factor].scope
    return math.prod([study.network.sizes[later] for later in scope[scope.index(variable) + 1 :]])


def _bayes_factors(odds_with: Array, odds_without: Array) -> list[float | None]:
    with np.errstate(invalid="ignore", over="ignore"):
        factors = np.exp(odds_with - odds_without)
    return _optional(np.where(np.isinf(odds_with) & np.isinf(odds_without), np.nan, factors))


def _information(joint: Array) -> Array:
    """Mutual information in bits, from log joint chances of shape (variable, state, column)."""
    with np.errstate(invalid="ignore"):
        terms = np.exp(joint) * (joint - log_sum(joint, 1)[:, None] - log_sum(joint, 2)[:, :, None])
    bits: Array = np.maximum(np.nansum(terms, axis=(1, 2)) / math.log(2), 0)
    return np.where((log_sum(joint, 2) > -np.inf).sum(axis=1) > 1, bits, 0.0)


def _optional(values: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]
