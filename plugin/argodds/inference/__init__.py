"""Exact inference on a product of discrete factors. The engine knows nothing of arguments.

    ordering, plan      scopes to a junction tree whose cliques are products of two tables, and its cost
    circuit, kernels    the plan as array operations: a pass up for the total, a pass down for every gradient
    tables              a network's formulas to numbers
    regions             the total again with a few tables changed, from only the steps between them

Values have a trailing batch axis. They are logarithms, rescaled at every sum, so nothing underflows. Nothing is
divided, so gradients are exact at zeros too.
"""
