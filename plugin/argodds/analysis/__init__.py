"""A Network to results.

One propagation with a column for each state of the thesis leaves the gradient of every table. Each result is then a
question of the form "what if this table were different?", and is answered from that gradient.

    compiled                a map with its network, and many small ones side by side
    model, conflicts        a network made ready to run, and findings that cannot all hold
    study                   the propagation that every question is put to
    effects                 results for statements, links and findings
    numbers                 derivatives and flipping points, from `responses` and `crossings`
    advice                  notes that need numbers
"""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

from argodds.analysis import advice, effects, numbers
from argodds.analysis.compiled import Compiled, side_by_side
from argodds.analysis.model import Model, max_cells
from argodds.analysis.study import Study
from argodds.compile import compile_map
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note
from argodds_schemas.results import Analysis, FindingResult, LinkResult, NumberResult, StatementResult

_SMALL = 1_000  # parameters


def beliefs(argument_map: Map, changes: Changes, memory: float) -> dict[str, float]:
    network = compile_map(argument_map, changes, max_cells(memory))
    if not network.statements:
        return {}
    model = Model(argument_map, network, network.factors, memory)
    logs = model.marginals(network.values)
    rows = [model.first_states[variable] + state for variable, state in network.statements.values()]
    return dict(zip(network.statements, model.state_chances(logs)[rows].tolist(), strict=True))


def analyze(argument_map: Map, changes: Changes, memory: float, threshold: float, with_numbers: bool) -> Analysis:
    (analysis,) = _analyses([Compiled.of(argument_map, changes, memory)], changes, memory, threshold, with_numbers)
    return analysis


def analyze_each(maps: Sequence[Map], memory: float) -> list[Analysis]:
    """Without numbers. Small maps run as the parts of one, since most of their time would go on calling NumPy."""
    changes = Changes()
    members = [Compiled.of(each, changes, memory) for each in maps]
    is_joined = [len(each.network.values) <= _SMALL and not advice.needs_prior_beliefs(each) for each in members]
    joined = _analyses(list(compress(members, is_joined)), changes, memory)
    return [
        next(joined if joins else _analyses([each], changes, memory))
        for each, joins in zip(members, is_joined, strict=True)
    ]


def _analyses(
    members: list[Compiled], changes: Changes, memory: float, threshold: float = 0.5, with_numbers: bool = False
) -> Iterator[Analysis]:
    """Numbers, and advice that needs prior beliefs, are only for a map that is alone."""
    alone, notes, needs_advice = {}, [], not members[1:] and advice.needs_prior_beliefs(members[0])
    observable = advice.pooled_variables(members[0]) if needs_advice else []
    study = Study(side_by_side(members) if members[1:] else members[0], changes, memory, observable)
    if study.network.findings or needs_advice:
        before = study.propagate(study.keeping(()))
        alone = effects.factors_alone(study, before)
        notes = advice.on_prior_beliefs(study, before) if needs_advice else []
        del before
    statements: Iterator[StatementResult] = iter(())
    links: Iterator[LinkResult] = iter(())
    findings: Iterator[FindingResult] = iter(())
    number_results: tuple[NumberResult, ...] = ()
    if study.network.statements:
        posterior = study.propagate(study.parameters)
        statements = iter(effects.statement_results(study, posterior))
        links = iter(effects.link_results(study, posterior))
        findings = iter(effects.finding_results(study, posterior, alone))
        number_results = numbers.number_results(study, posterior, threshold) if with_numbers else ()
    for member in members:
        argument_map, network, theses = member
        own_notes = [*argument_map.notes, *network.notes, *theses.notes, *advice.on_structure(member), *notes]
        yield Analysis.model_construct(
            exact=network.exact,
            threshold=threshold,
            supposed=changes,
            theses=tuple(theses.keys),
            statements={key: next(statements) for key in argument_map.statements},
            links=tuple(islice(links, len(network.switches))),
            findings=tuple(islice(findings, len(network.findings))),
            numbers=number_results,
            notes=tuple(sorted(own_notes, key=_position)),
        )


def _position(note: Note) -> tuple[str, int]:
    return (note.place.file, note.place.line) if note.place else ("", 0)
