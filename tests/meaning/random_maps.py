"""Seeded random sketches, small enough to enumerate."""

import contextlib
import itertools
import math
import random

from meaning.oracle import Oracle
from meaning.sketches import Relation, Sketch, Statement, Step
from meaning.structure import WORDS, UnsettledError

FEATURES = (
    "arguments", "causes", "certainties", "contradictions", "cycles", "defaults", "evidence", "holds",
    "shared keys", "strict", "tables", "undercuts",
)  # fmt: skip


def random_sketch(seed, features=None):
    """A map that the rules give a meaning to. It mixes about half of the features, unless they are given."""
    rng = random.Random(seed)
    if features is None:
        features = [feature for feature in FEATURES if rng.random() < 0.45]
    while True:
        sketch = _Draft(rng, features).sketch
        try:
            if _settle(sketch):
                return sketch
        except UnsettledError:
            continue


def _settle(sketch):
    """Takes out the priors that could have no effect, and says if the map is fit to use."""
    oracle = Oracle(sketch)
    worlds, structure = oracle.worlds(), oracle.structure
    for members in structure.members.values():
        for title in members:
            if f"{title}.prior" not in worlds.numbers:
                sketch.statements[title].prior = None
        if sum(title in oracle.findings for title in members) > 1:
            return False
    cuts = [link for link in structure.links if link.kind == "undercut"]
    useful = {cut for link in structure.links for cut in structure.undercuts(link)}
    return worlds.axes <= 11 and worlds.mass(True).item() > 0 and useful.issuperset(cuts)


class _Draft:
    def __init__(self, rng, features):
        self.rng, self.features = rng, features
        self.sketch = sketch = Sketch(strict="strict" in features)
        self.titles = list("ABCDEFG"[: rng.randint(3, 7)])  # links run towards A, but for cycles
        for title in self.titles:
            prior = self.chance() if rng.random() < 0.45 else None
            observed = rng.choice(["true", "true", "false"]) if rng.random() < 0.2 else None
            sketch.statements[title] = Statement(prior, observed)
        if rng.random() < 0.5:
            sketch.statements[rng.choice(self.titles[:3])].thesis = True
        for title in ("<P>", "<Q>"):
            if self.maybe("arguments", 0.75):
                self.add_argument(title)
        if rng.random() < 0.2:
            sketch.statements["<S>"] = Statement(rng.choice([None, self.chance()]))
            self.titles.insert(rng.randrange(1, len(self.titles)), "<S>")
        for _ in range(rng.randint(2, len(self.titles) + 2)):
            self.add_relation()
        for feature, add in [
            ("contradictions", self.add_contradiction),
            ("undercuts", self.add_undercut),
            ("tables", self.add_table),
            ("shared keys", self.share_keys),
        ]:
            for _ in range(rng.randint(1, 2) if feature in features else 0):
                add()
        if "defaults" in features:
            self.add_defaults()

    def maybe(self, feature, chance):
        return feature in self.features and self.rng.random() < chance

    def chance(self):
        return self.rng.choice([0, 1]) if self.maybe("certainties", 0.15) else self.rng.randint(3, 97) / 100

    def strength(self):
        if self.maybe("certainties", 0.3):
            return "absolute"
        return self.rng.choice([self.rng.choice(list(WORDS)[:5]), self.rng.randint(11, 200) / 10])

    def reason_keys(self):
        keys = {"strength": self.strength()} if self.rng.random() < 0.5 else {}
        return keys | ({"holds": self.chance()} if self.maybe("holds", 0.3) else {})

    def link_keys(self, sign):
        rng, pair = self.rng, [0, 0]
        while pair[0] == pair[1]:
            pair = sorted([self.chance(), self.chance()], reverse=sign == "+")
        holds = {"holds": self.chance()} if self.maybe("holds", 0.3) else {}
        if self.maybe("evidence", 0.4):
            otherwise = {"otherwise": self.chance()} if holds.get("holds", 1) < 1 and rng.random() < 0.5 else {}
            short = [{"reliability": rng.randint(55, 99) / 100}, {"as": "evidence", "strength": self.strength()}]
            return rng.choice([{"likelihood": pair}] * 2 + short) | holds | otherwise
        if self.maybe("causes", 0.45):
            others = [{"chance": pair}, {"as": "cause", "likelihood": pair}, {"as": "cause", "strength": 3}]
            return rng.choice([{"power": self.chance()}] * 3 + others) | holds
        return self.reason_keys()

    def relate(self, source, sign, target, keys):
        """Adds a relation, unless the two ends have one already."""
        last = {title: steps[-1].conclusion for title, steps in self.sketch.arguments.items()}
        taken = [(last.get(relation.source, relation.source), relation.target) for relation in self.sketch.relations]
        if (last.get(source, source), target) not in taken and target not in (
            last.get(source),
            source in last and source,
        ):
            self.sketch.relations.append(Relation(source, sign, target, keys))

    def add_argument(self, title):
        rng = self.rng
        chosen = rng.sample(self.titles, min(len(self.titles), rng.randint(2, 5)))
        if not self.maybe("cycles", 0.4):
            chosen.sort(reverse=True)
        steps = [Step(chosen[:-1], chosen[-1])]
        if len(chosen) > 2 and rng.random() < 0.6:
            middle = rng.randrange(1, len(chosen) - 1)
            steps = [Step(chosen[:middle], chosen[middle]), Step(chosen[middle + 1 : -1], chosen[-1])]
            if rng.random() < 0.3:
                steps[1].uses = [chosen[0], *chosen[middle:-1]]
        for step in steps:
            step.keys, step.rule = self.reason_keys(), rng.choice([None, None, "analogy", "modus ponens"])
            if rng.random() < 0.7:
                self.sketch.statements[step.conclusion].prior = None
        self.sketch.arguments[title] = steps

    def add_relation(self):
        rng, sign = self.rng, self.rng.choice("++-")
        target, source = sorted(rng.sample(self.titles, 2), key=self.titles.index)
        if self.sketch.arguments and rng.random() < 0.4:
            argument = rng.choice(list(self.sketch.arguments))
            source, target = rng.choice([(argument, target), (source, argument), (source, argument)])
            self.relate(source, sign, target, self.reason_keys())
            return
        if self.maybe("cycles", 0.35):
            source, target = rng.choice([(target, source)] * 4 + [(source, source)])
        if self.maybe("cycles", 0.15):
            self.relate(target, sign, source, self.reason_keys())
        self.relate(source, sign, target, self.link_keys(sign))

    def plain_titles(self):
        return [title for title in self.titles if not title.startswith("<")]

    def add_contradiction(self):
        one, other = self.rng.sample(self.plain_titles(), 2)
        self.relate(one, "><", other, {})
        for relation in self.sketch.relations[:]:
            if relation.target == one and relation.sign in "+-" and self.rng.random() < 0.3:
                self.relate(relation.source, "+-"[relation.sign == "+"], other, self.reason_keys())

    def add_undercut(self):
        rng, sketch = self.rng, self.sketch
        targets = [relation.source for relation in sketch.relations if relation.sign != "><"]
        for title, steps in sketch.arguments.items():
            targets += [title, steps[0].premises[0], *(f"{title}->{step.conclusion}" for step in steps[:-1])]
        source, target = rng.choice([*self.titles[1:], *sketch.arguments]), rng.choice(targets or self.titles)
        self.relate(source, "_", target, self.reason_keys())
        if rng.random() < 0.3:
            self.relate(rng.choice(self.titles), "_", source, self.reason_keys())

    def add_table(self):
        rng, statements = self.rng, self.sketch.statements
        title = rng.choice(self.plain_titles())
        given = rng.sample([other for other in self.plain_titles() if other != title], rng.randint(0, 2))
        if "N" not in statements and rng.random() < 0.6:
            states = rng.choice([("low", "high"), ("low", "mid", "high"), ("low", "mid", "high")])
            statements["N"] = Statement(observed=rng.choice([None, None, None, *states]), states=states)
            self.fill_table("N", given)
            given = ["N", *given[1:]]
        self.fill_table(title, given)

    def fill_table(self, title, given):
        statement = self.sketch.statements[title]
        statement.given, statement.table = tuple(given), []
        for _ in range(math.prod(len(self.sketch.statements[parent].states) for parent in given)):
            cuts = [0, *sorted(self.chance() for _ in statement.states[1:]), 1]
            statement.table.append([round(high - low, 2) for low, high in itertools.pairwise(cuts)])

    def share_keys(self):
        sketch = self.sketch
        sources = [relation.source for relation in sketch.relations if relation.sign != "><"]
        if not sources:
            return
        source, keys = self.rng.choice(sources), self.reason_keys() or {"strength": self.strength()}
        for relation in [relation for relation in sketch.relations if relation.source == source][:2]:
            relation.keys = {}
        if source in sketch.arguments:
            sketch.argument_keys[source] = keys
        else:
            sketch.statements[source].keys = keys

    def add_defaults(self):
        rng = self.rng

        def some():
            values = {"prior": self.chance(), "premise": self.chance(), "strength": self.strength()}
            return {key: value for key, value in values.items() if rng.random() < 0.6}

        kind = {"as": "evidence"} if rng.random() < 0.2 else {}
        self.sketch.defaults = some() | {"inference": self.strength(), "tags": {"weighty": some() | kind}}
        self.sketch.defaults["schemes"] = {"analogy": {"inference": self.strength()}}
        for title in rng.sample(self.titles, 2):
            self.sketch.statements[title].tag = "weighty"


def random_suppositions(sketch, seed):
    """Keyword arguments for `analyze` under which the findings can still hold."""
    rng, worlds = random.Random(seed), Oracle(sketch).worlds()
    titles, links = list(sketch.statements), [link.id for link in worlds.structure.links]
    idle = [link.number_id("otherwise") for link in worlds.structure.links if link.keys.get("holds", 1) == 1]
    numbers = [id for id in worlds.numbers if id not in idle and not id.endswith((".false", ".high"))]
    while True:
        title, number = rng.choice([*titles, *sketch.arguments]), rng.choice(numbers)
        options = {
            "observe": {title: rng.choice(list(worlds.states(title)))},
            "retract": [other for other in worlds.findings if other != title and rng.random() < 0.5],
            "set": {number: rng.randint(11, 99) / (10 if number.endswith(".strength") else 100)},
            "without": rng.sample(links, min(len(links), rng.randint(1, 2))),
            "thesis": rng.choice(titles),
        }
        suppose = {name: value for name, value in options.items() if rng.random() < 0.5}
        with contextlib.suppress(UnsettledError):
            if Oracle(sketch, **suppose).worlds().mass(True).item():
                return suppose | {"threshold": rng.choice([0.5, 0.2, 0.7, 0.9])}


WIDE = ("reasons", "premises", "undercuts", "causes", "causes and reasons", "argument supports", "shared keys", "signs")


def wide_sketch(shape, seed):
    """Nine or more inputs of one shape on the claim C, which is the thesis or a reason for it."""
    rng = random.Random(f"{shape} {seed}")
    while True:
        sketch = _wide_draft(shape, rng)
        worlds = Oracle(sketch).worlds()
        if worlds.axes <= 15 and worlds.mass(True).item():
            return sketch


def _wide_draft(shape, rng):
    def chance():
        return rng.randint(5, 95) / 100

    def reason():
        strength = rng.choice(["weak", "moderate", "strong"]) if named else rng.randint(11, 90) / 10
        holds = {"holds": chance()} if rng.random() < 0.1 else {}
        return {"strength": "absolute" if rng.random() < 0.1 else strength} | holds

    def relate(sources, signs, target, keys):
        sketch.relations += [Relation(source, rng.choice(signs), target, keys()) for source in sources]

    def power():
        return {"power": chance() / 2} | ({"holds": chance()} if rng.random() < 0.1 else {})

    named, inputs = rng.random() < 0.5, [f"I{index}" for index in range(rng.randint(9, 12))]
    sketch = Sketch({"T": Statement(chance()), "C": Statement(rng.choice([None, chance()]))})
    sketch.statements |= {title: Statement(chance(), rng.choice([None] * 6 + ["true", "false"])) for title in inputs}
    sketch.statements["T"].observed = rng.choice([None, "true"])
    sketch.statements[rng.choice(["C", inputs[0]] if sketch.statements["T"].observed else "CT")].thesis = True
    relate("C", "+-", "T", lambda: {"strength": "decisive"})
    if shape in ("reasons", "shared keys"):
        relate(inputs, "+-", "C", reason)
        if shape == "shared keys":
            sketch.statements[inputs[0]].keys, sketch.relations[1].keys = reason(), {}
            relate(inputs[:1], "+-", rng.choice(["T", inputs[1]]), dict)
    elif shape == "premises":
        sketch.arguments["<P>"] = [Step(inputs[1:] if len(inputs) > 9 else inputs, "C", reason())]
        relate(inputs[:1], "+", rng.choice(["<P>", "T"]), reason)
        for title in inputs:
            sketch.statements[title] = Statement(rng.choice([None, 0.97]))
    elif shape == "undercuts":
        relate(inputs, "_", "C", lambda: reason() if rng.random() < 0.2 else {})
        for title in inputs:
            sketch.statements[title] = Statement(chance() / 5)
    elif shape == "argument supports":
        sketch.statements["D"] = Statement(0.2)
        sketch.arguments["<P>"] = [Step(["D", inputs[0]] if len(inputs) > 9 else ["D"], "C")]
        relate(inputs[-9:], "+", "<P>", reason)
    elif shape == "signs":
        sketch.statements["C"].prior = None
        for title in inputs:
            relate("C", "+", title, lambda: {"likelihood": [0.5 + chance() / 3, 0.5 - chance() / 3]})
    else:
        split = len(inputs) if shape == "causes" else rng.choice([1, 9])
        if shape != "causes" and len(inputs) == 9:
            return _wide_draft(shape, rng)
        relate(inputs[:split], "++-", "C", power)
        relate(inputs[split:], "+-", "C", reason)
        if shape != "causes" and split == 9 and rng.random() < 0.5:
            relate(inputs[:8], "+-", "T", reason)
    return sketch
