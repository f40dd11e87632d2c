"""The full tables of deterministic and noisy-MAX nodes."""

from collections.abc import Sequence

import numpy as np

from argodds_schemas.belief_networks import Node
from argodds_schemas.network import Array
from argodds_schemas.problems import ReadError, listing
from argodds_schemas.tables import ROUNDING


def deterministic(node: Node, outcomes: Sequence[str], rows: int) -> Array:
    if len(outcomes) != rows:
        message = f"'{node.id}' has {len(outcomes):,} resulting states, but needs {rows:,}"
        raise ReadError(message, node.place, "Give one for each combination of its parents.")
    index = {state: number for number, state in enumerate(node.states)}
    if unknown := [outcome for outcome in outcomes if outcome not in index]:
        message = f"the resulting state '{unknown[0]}' is not a state of '{node.id}'"
        raise ReadError(message, node.place, f"Its states are {listing(node.states)}.")
    table = np.zeros((rows, len(node.states)))
    table[np.arange(rows), [index[outcome] for outcome in outcomes]] = 1
    return table.ravel()


def noisy_max(node: Node, parameters: Array, strengths: Sequence[str], parent_sizes: Sequence[int]) -> Array:
    """The parameters have a row for each state of each parent, in the order of `strengths`, and then the leak's row.

    Each cause draws a state by its row, and the node takes the earliest. So the chances of a state or any later one
    multiply.
    """
    size, count = len(node.states), sum(parent_sizes) + 1
    if parameters.size != count * size:
        message = f"the noisy-MAX '{node.id}' has {parameters.size:,} parameters, but needs {count * size:,}"
        raise ReadError(message, node.place, "Give a row for each state of each parent, and one for the leak.")
    rows = parameters.reshape(count, size)
    if (faulty := (rows < 0).any(axis=1) | (np.abs(rows.sum(axis=1) - 1) > ROUNDING)).any():
        message = f"row {faulty.argmax() + 1} of the parameters of '{node.id}' is not a distribution"
        raise ReadError(message, node.place, "Make each row add up to 1, with no entry below 0.")
    tails = rows[:, ::-1].cumsum(axis=1)[:, ::-1]
    product, start = tails[-1:], 0
    for parent_size in parent_sizes:
        declared = [str(state) for state in range(parent_size)]
        order = strengths[start : start + parent_size] if strengths else declared
        if sorted(order) != sorted(declared) or len(strengths) not in (0, count - 1):
            message = f"the strengths of '{node.id}' do not put its parents' states in an order"
            raise ReadError(message, node.place, "For each parent, list its states' numbers once, counting from 0.")
        by_state = tails[start + np.argsort([int(state) for state in order])]
        product = (product[:, None] * by_state).reshape(-1, size)
        start += parent_size
    table: Array = product - np.pad(product[:, 1:], ((0, 0), (0, 1)))
    return table.ravel()
