"""Generated debates, as Argdown for us and as a network for pyAgrum. Neither is made from the other."""

import itertools
import random
from typing import NamedTuple

import numpy as np

STRENGTHS = {"weak": 2, "moderate": 4, "strong": 8}


class Debate(NamedTuple):
    priors: list[float]
    reasons: list[list[tuple[int, str, str]]]  # for each claim: the premise, the sign and the strength


def debate(size, seed=0, shared=0.05):
    """About four reasons a claim. Some premises also serve a second claim nearby, as in real maps."""
    rng = random.Random(seed)
    priors = [round(rng.uniform(0.2, 0.8), 2) for _ in range(size)]
    reasons = [[] for _ in range(size)]
    claim, wanted = 0, rng.randint(2, 6)
    for premise in range(1, size):
        if not wanted:
            claim, wanted = claim + 1, rng.randint(2, 6)
        wanted -= 1
        second = claim - rng.randint(1, 4) if rng.random() < shared else -1
        for each in (claim, second) if second >= 0 else (claim,):
            reasons[each].append((premise, rng.choice("++-"), rng.choice(list(STRENGTHS))))
    return Debate(priors, reasons)


def wide_claim(count, seed=0):
    rng = random.Random(seed)
    reasons = [(premise, "+-"[premise % 2], rng.choice(list(STRENGTHS))) for premise in range(1, count + 1)]
    return Debate([0.5] * (count + 1), [reasons] + [[]] * count)


def as_argdown(debate):
    lines, defined = [], set()

    def write(statement, depth, relation="", keys=()):
        is_new = statement not in defined
        defined.add(statement)
        text = f": This is the text of claim {statement}, of about the usual length." if is_new else ""
        keys = [f"prior: {debate.priors[statement]}", *keys] if is_new else keys
        lines.append(f"{'  ' * depth}{relation}[S{statement}]{text} {{{', '.join(keys)}}}")
        for premise, sign, strength in debate.reasons[statement] if is_new else ():
            write(premise, depth + 1, f"{sign} ", [f"strength: {strength}"])

    write(0, 0)
    return "\n".join(lines) + "\n"


def as_pyagrum(debate):
    import pyagrum

    network = pyagrum.BayesNet()
    for statement in range(len(debate.priors)):
        network.add(pyagrum.LabelizedVariable(f"S{statement}", "", ["true", "false"]))
    for claim, (prior, reasons) in enumerate(zip(debate.priors, debate.reasons, strict=True)):
        for premise, _, _ in reversed(reasons):  # pyAgrum's last parent varies slowest
            network.addArc(f"S{premise}", f"S{claim}")
        factors = [(STRENGTHS[strength] ** (1 if sign == "+" else -1), 1) for _, sign, strength in reasons]
        odds = prior / (1 - prior) * np.array([np.prod(row) for row in itertools.product(*factors)])
        network.cpt(f"S{claim}").fillWith(np.column_stack([odds / (1 + odds), 1 / (1 + odds)]).ravel().tolist())
    return network
