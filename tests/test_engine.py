"""The engine on factors that have nothing to do with arguments, against one einsum over all of them."""

import numpy as np
import pytest

from argodds.inference.circuit import Circuit
from argodds.inference.ordering import TooCostlyError
from argodds.inference.plan import make_plan
from argodds.inference.regions import Regions
from argodds_schemas.network import Factor

BATCH = 3


def random_tables(seed, largest):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, largest + 1, 7).tolist()
    scopes = [tuple(rng.choice(7, rng.integers(1, 5), replace=False).tolist()) for _ in range(9)]
    scopes += [(variable,) for variable in set(range(7)).difference(*scopes)]
    shapes = [[*(sizes[variable] for variable in scope), BATCH] for scope in scopes]
    return sizes, scopes, [rng.random(shape) * (rng.random(shape) > 0.1) for shape in shapes]


def total(scopes, tables, kept=()):
    operands = [each for scope, table in zip(scopes, tables, strict=True) for each in (table, [*scope, 7])]
    return np.einsum(*operands, [*kept, 7], optimize=True)


def propagate(sizes, scopes, logs):
    plan = make_plan(sizes, [Factor(None, scope, ()) for scope in scopes], 1e9, parts=[0] * len(sizes))
    circuit = Circuit(plan)
    leaves = np.zeros((circuit.leaf_size, BATCH))
    for node, table in enumerate(logs):
        leaves[circuit.rows(node)] = table.reshape(-1, BATCH)
    values = circuit.forward(leaves)
    root = circuit.starts[[plan.roots[0]]]
    return circuit, values, circuit.backward(values, root, np.zeros(BATCH)), values[root][0]


def log(table):
    with np.errstate(divide="ignore"):
        return np.log(table)


@pytest.mark.parametrize("largest", [3, 10], ids=["small steps", "large steps"])
@pytest.mark.parametrize("seed", range(15))
def test_total_and_every_gradient_with_zeros(seed, largest):
    sizes, scopes, tables = random_tables(seed, largest)
    circuit, _, gradients, log_total = propagate(sizes, scopes, map(log, tables))
    np.testing.assert_allclose(np.exp(log_total), total(scopes, tables), rtol=1e-11)
    for node, scope in enumerate(scopes):
        others = [np.ones_like(table) if index == node else table for index, table in enumerate(tables)]
        expected = total(scopes, others, scope).reshape(-1, BATCH)
        np.testing.assert_allclose(np.exp(gradients[circuit.rows(node)]), expected, rtol=1e-11)


@pytest.mark.parametrize("seed", range(5))
def test_large_steps_do_not_underflow(seed):
    sizes, scopes, tables = random_tables(seed, 9)
    logs = [2000 * log(table) for table in tables]
    joint = np.zeros([*sizes, BATCH])
    for scope, table in zip(scopes, logs, strict=True):
        aligned = table.transpose([*np.argsort(scope), len(scope)])
        joint = joint + aligned.reshape([*(size if v in scope else 1 for v, size in enumerate(sizes)), BATCH])
    expected = np.logaddexp.reduce(joint.reshape(-1, BATCH))
    np.testing.assert_allclose(propagate(sizes, scopes, logs)[3], expected, rtol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_a_region_gives_the_total_with_its_tables_changed(seed):
    sizes, scopes, tables = random_tables(seed, 5)
    circuit, values, gradients, _ = propagate(sizes, scopes, map(log, tables))
    groups = [[0], [1, 4], [2, 3, 8]]
    regions = Regions(circuit, groups)
    own = regions.leaves(values, cases=1)
    for copy, node in zip(regions.members, [node for group in groups for node in group], strict=True):
        own[regions.circuit.rows(copy)] = log(1 - tables[node]).reshape(-1, BATCH)
    expected = [total(scopes, [1 - t if i in group else t for i, t in enumerate(tables)]) for group in groups]
    np.testing.assert_allclose(np.exp(regions.totals(own, gradients)[:, 0]), expected, rtol=1e-11)


def test_cost_is_known_without_any_table():
    pairs = [Factor(None, (a, b), ()) for a in range(60) for b in range(a)]
    with pytest.raises(TooCostlyError) as refusal:
        make_plan([2] * 60, pairs, max_cells=1e9)
    assert refusal.value.variables == list(range(60))
