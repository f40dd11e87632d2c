"""Exact inference on a product of discrete factors. The engine knows nothing of arguments.

    ordering, plan      scopes to a junction tree whose cliques are products of two tables, and its cost
    arithmetic          plain numbers where they are safe, and logarithms where they are not
    circuit, kernels    the plan as array operations: a pass up for the total, a pass down for every gradient
    tables              a network's formulas to numbers
    regions             the total again with a few tables changed, from only the steps between them

Values go in and come out as logarithms, with a trailing batch axis. Nothing is divided, so zeros are no trouble.
"""
