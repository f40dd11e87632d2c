"""A Network to results.

One propagation with a column for each state of the thesis leaves the gradient of every table. Each result is then a
question of the form "what if this table were different?", and is answered from that gradient.

    model, conflicts        a network made ready to run, and findings that cannot all hold
    study                   the propagation that every question is put to
    effects                 results for statements, links and findings
    numbers                 derivatives and flipping points, from `responses` and `crossings`
    advice                  notes that need numbers
"""

from typing import Any

from argodds.analysis import advice, effects, numbers
from argodds.analysis.model import Model, max_cells
from argodds.analysis.study import Study
from argodds.compile import compile_map
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note
from argodds_schemas.results import Analysis


def beliefs(argument_map: Map, changes: Changes, memory: float) -> dict[str, float]:
    network = compile_map(argument_map, changes, max_cells(memory))
    if not network.statements:
        return {}
    model = Model(argument_map, network, network.factors, memory)
    logs = model.marginals(network.values)
    rows = [model.first_states[variable] + state for variable, state in network.statements.values()]
    return dict(zip(network.statements, model.state_chances(logs)[rows].tolist(), strict=True))


def analyze(argument_map: Map, changes: Changes, memory: float, threshold: float, with_numbers: bool) -> Analysis:
    study = Study(argument_map, changes, memory)
    network = study.network
    results: dict[str, Any] = {"statements": {}, "links": (), "findings": (), "numbers": ()}
    alone, notes = {}, advice.on_structure(study)
    if network.findings or advice.needs_prior_beliefs(study):
        before = study.propagate(study.keeping(()))
        alone, notes = effects.factors_alone(study, before), notes + advice.on_prior_beliefs(study, before)
        del before
    if network.statements:
        posterior = study.propagate(study.parameters)
        results["statements"] = effects.statement_results(study, posterior)
        results["links"] = effects.link_results(study, posterior)
        results["findings"] = effects.finding_results(study, posterior, alone)
        results["numbers"] = numbers.number_results(study, posterior, threshold) if with_numbers else ()
    return Analysis.model_construct(
        exact=network.exact,
        threshold=threshold,
        supposed=changes,
        theses=tuple(study.theses.keys),
        **results,
        notes=tuple(sorted([*argument_map.notes, *network.notes, *study.theses.notes, *notes], key=_position)),
    )


def _position(note: Note) -> tuple[str, int]:
    return (note.place.file, note.place.line) if note.place else ("", 0)
