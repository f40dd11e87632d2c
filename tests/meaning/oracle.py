"""Brute force: the weight of every world of a sketch, written from the rules alone.

A world gives a value to each variable and each coin. Each of those is an axis of one array, so the formulas
below read as if for a single world. The last axis runs over trial values of one number.
"""

import itertools
import math

import networkx as nx
import numpy as np

from meaning.structure import WORDS, Structure, UnsettledError


class Oracle:
    """A sketch under the same suppositions that argodds takes."""

    def __init__(self, sketch, observe=(), retract=(), set=(), without=(), thesis=None):
        self.structure = structure = Structure(sketch, dict(set))
        self.changed, self.without = dict(set), frozenset(without)
        self.theses = structure.choose_theses(thesis)
        self.findings = {t: s.observed for t, s in sketch.statements.items() if s.observed and t not in retract}
        for title, state in dict(observe).items():
            self.findings = self.replacing(title, state)

    def replacing(self, title, state):
        """The findings, with this one in place of any on the same variable."""
        literal = self.structure.literal
        same = self.structure.members[literal[title][0]] if title in literal else [title]
        return {other: found for other, found in self.findings.items() if other not in same} | {title: state}

    def worlds(self, findings=None, without=(), trials=()):
        findings = self.findings if findings is None else findings
        return Worlds(self.structure, findings, self.without | {*without}, self.changed | dict(trials))

    def edited(self, thesis, number, value):
        """The thesis's belief after an edit, which may change which of two duplicates is the stronger."""
        changed = self.changed | {number: value}
        belief = Worlds(Structure(self.structure.sketch, changed), self.findings, self.without, changed).belief(thesis)
        return math.nan if belief is None else belief

    def curve(self, thesis, number, values):
        """The thesis's belief at each value of one number: NaN where the findings are impossible."""
        first, rest = self.worlds(trials={number: np.array(values, float)}).masses(thesis)
        with np.errstate(invalid="ignore"):
            return np.broadcast_to(first / (first + rest), len(values))


class Worlds:
    def __init__(self, structure, findings, without, changed):
        self.structure, self.sketch = structure, structure.sketch
        self.findings, self.without, self.changed = findings, without, changed
        self.numbers = {}  # the value of each number that was needed, and whether it is a default
        self.axes, self.factors, self._on = 0, [], {}
        self.state = {v: self._axis(len(self.sketch.statements[v].states)) for v in structure.members}
        self._refuse_causal_cycles()
        for variable in structure.members:
            self._add_tables(variable)
        for link in structure.links:
            if link.kind == "constraint":
                self.factors.append(~(self.on(link) & self.true(link.target)))
        for title, state in findings.items():
            self.factors.append(self.states(title)[state])
        for argument in self.sketch.arguments:
            self.true(argument)  # tosses its coins
        self.weight = math.prod(sorted(self.factors, key=np.ndim), start=np.ones(1))

    def true(self, title):
        if title in self.sketch.arguments:
            return self.on(self.structure.last_step(title))
        variable, side = self.structure.literal[title]
        return (self.state[variable] == 0) == side

    def states(self, title):
        statement = self.sketch.statements.get(title)
        if statement and statement.states != ("true", "false"):
            return {name: self.state[title] == index for index, name in enumerate(statement.states)}
        return {"true": self.true(title), "false": ~self.true(title)}

    def mass(self, event):
        weight = self.weight * event
        return weight.reshape(-1, weight.shape[-1]).sum(axis=0)

    def masses(self, title):
        return self.mass(self.true(title)), self.mass(~self.true(title))

    def chance(self, event):
        total = self.mass(True).item()
        return self.mass(event).item() / total if total else None

    def belief(self, title):
        return self.chance(self.true(title))

    def information(self, title, thesis):
        pairs = itertools.product(self.states(title).values(), self.states(thesis).values())
        chances = [(self.chance(x & y), self.chance(x), self.chance(y)) for x, y in pairs]
        return sum(both * math.log2(both / x / y) for both, x, y in chances if both)

    # Numbers

    def number(self, id, stated, default=None):
        value = self.changed.get(id, default if stated is None else stated)
        self.numbers[id] = value, stated is None and id not in self.changed
        return np.asarray(value, float)

    def strength(self, link):
        stated = link.keys.get("strength")
        return self.number(link.number_id("strength"), WORDS.get(stated, stated), link.default)

    def pair(self, link):
        for key in ("likelihood", "chance"):
            if key in link.keys:
                (a, b), id = link.keys[key], link.number_id(key)
                return self.number(f"{id}.if_true", a), self.number(f"{id}.if_false", b)
        if "reliability" in link.keys:
            wrong = 1 - self.number(link.number_id("reliability"), link.keys["reliability"])
        else:
            wrong = 1 / (1 + self.strength(link))
        return (1 - wrong, wrong) if link.sign == "+" else (wrong, 1 - wrong)

    def stated_prior(self, variable):
        """The statement whose prior is stated or set, if any."""
        members = self.structure.members[variable]
        stated = [title for title in members if self.sketch.statements[title].prior is not None]
        return next(iter([title for title in members if f"{title}.prior" in self.changed] + stated), None)

    def prior(self, title):
        structure = self.structure
        variable, side = structure.literal[title]
        members, holder = structure.members[variable], self.stated_prior(variable) or variable
        rival = not all(structure.literal[member][1] for member in members)
        ends = [
            end for link in structure.links if link.strict and link.sign == "-" for end in (*link.premises, link.target)
        ]
        barred = {*ends, *(step.conclusion for step in structure.steps)}
        granted = any(member in step.premises for step in structure.steps for member in members)
        if len(members) > 1 and any(self.sketch.statements[member].tag for member in members):
            raise UnsettledError("a tag on one of several statements of a variable")
        if rival:
            default = 0.5
        elif granted and not barred & {*members}:
            default = structure.default("premise", 0.9, holder)
        else:
            default = structure.default("prior", 0.5, holder)
        value = self.number(f"{holder}.prior", self.sketch.statements[holder].prior, default)
        return value if structure.literal[holder][1] == side else 1 - value

    # What is on

    def _axis(self, size):
        self.axes += 1
        if self.axes > 20:
            raise UnsettledError("too many worlds")
        return np.arange(size).reshape(size, *[1] * self.axes)

    def coin(self, tails):
        """A new coin, which is False with the chance given."""
        if not np.any(tails):
            return np.True_
        heads = self._axis(2) == 0
        self.factors.append(np.where(heads, 1 - tails, tails))
        return heads

    def on(self, link):
        """For evidence, that nothing switches it off. For other links, also that the premises are true."""
        if link not in self._on:
            self._on[link] = None
            on = np.bool_(link.id not in self.without)
            if "holds" in link.keys:
                on = on & self.coin(1 - self.number(link.number_id("holds"), link.keys["holds"]))
            for cut in self.structure.undercuts(link):
                on = on & ~(self.on(cut) & self.coin(1 / self.strength(cut)))
            for premise in link.premises if link.kind != "evidence" else ():
                on = on & self.true(premise)
                if link.kind == "reason" and not link.strict:
                    on = on & self.earned(premise)
            self._on[link] = on
        if self._on[link] is None:
            raise UnsettledError("a link is on only if it is on, or off")
        return self._on[link]

    def earned(self, title):
        structure = self.structure
        literal = structure.literal[title]
        members = {*structure.members[literal[0]]}
        causal = [link for link in structure.links if link.kind in ("evidence", "cause") and link.aims]
        if (
            not any(structure.literal[step.conclusion] == literal for step in structure.steps)
            or self.stated_prior(literal[0])
            or members & {*self.findings}
            or any(self.sketch.statements[member].table for member in members)
            or any(members & {*link.premises, link.target} for link in causal)
        ):
            return np.True_
        earned = np.False_
        for link, aim in self._aimed("reason", literal[0]):
            if structure.favoured(link, aim) == literal:
                earned = earned | self.on(link)
        return earned

    # Tables

    def _aimed(self, kind, variable):
        links, literal = self.structure.links, self.structure.literal
        return [(link, aim) for link in links if link.kind == kind for aim in link.aims if literal[aim][0] == variable]

    def _leaving(self, kind, variable):
        links, literal = self.structure.links, self.structure.literal
        return [link for link in links if link.kind == kind and link.aims and literal[link.premises[0]][0] == variable]

    def _facing(self, title, chance):
        """Turns a statement's chance into its variable's, and back."""
        return chance if self.structure.literal[title][1] else 1 - chance

    def _refuse_causal_cycles(self):
        arcs, literal = nx.DiGraph(), self.structure.literal
        for link in self.structure.links:
            if link.kind in ("evidence", "cause"):
                ends = literal[link.premises[0]][0], literal[link.target][0]
                arcs.add_edge(*(ends if link.kind == "cause" else ends[::-1]))
        for title, statement in self.sketch.statements.items():
            arcs.add_edges_from((literal[given][0], literal[title][0]) for given in statement.given)
        if not nx.is_directed_acyclic_graph(arcs):
            raise UnsettledError("a cycle of causes and evidence")

    def _add_tables(self, variable):
        tabled = [title for title in self.structure.members[variable] if self.sketch.statements[title].table]
        if self.sketch.statements[variable].states != ("true", "false"):
            self.factors.append(self._table(variable, self.state[variable]))
            return
        true, reasons = self.true(variable), self._aimed("reason", variable)
        signs, causes = self._leaving("evidence", variable), [link for link, _ in self._aimed("cause", variable)]
        pairs, powers = ([link for link in causes if ("power" in link.keys) == power] for power in (False, True))
        backward = [link for link in self._leaving("cause", variable) if "likelihood" in link.keys]
        if len(tabled + pairs + backward + signs[:1]) > 1 or len({link.target for link in powers}) > 1:
            raise UnsettledError("two starts, or causes of both sides")
        if (tabled and powers) or (any("likelihood" in link.keys for link in pairs) and (powers or reasons)):
            raise UnsettledError("a table or a backward cause that is not alone")
        if tabled:
            start = self._facing(tabled[0], self._table(tabled[0], 0))
        elif signs:
            start = self._pool(variable, signs)
        elif backward:
            start = self._facing(backward[0].premises[0], self._expected(backward[0]))
        elif pairs:
            start = self._facing(pairs[0].target, self._caused(pairs[0]))
        else:
            start = self.prior(variable)
        for link in sorted(powers, key=lambda link: link.sign == "-"):
            fails = 1 - self.on(link) * self.number(link.number_id("power"), link.keys["power"])
            chance = self._facing(link.target, start)
            start = self._facing(link.target, 1 - (1 - chance) * fails if link.sign == "+" else chance * fails)
        if signs and reasons:
            self.factors.append(np.where(true, start, 1 - start))
            start = 0.5
        shares = {True: start, False: 1 - start}
        for link, aim in reasons:
            split = len(self.structure.numbered(link.target)) if link.target in self.sketch.arguments else 1
            loser = not self.structure.favoured(link, aim)[1]
            shares[loser] = shares[loser] * np.where(self.on(link), self.strength(link) ** (-1 / split), 1)
        self.factors.append(_ratio(np.where(true, shares[True], shares[False]), shares[True] + shares[False]))

    def _table(self, title, state):
        statement, chance = self.sketch.statements[title], 0
        rows = itertools.product(*(self.states(given).items() for given in statement.given))
        for parents, entries in zip(rows, statement.table, strict=True):
            row = f"[{','.join(name for name, _ in parents)}]" if parents else ""
            ids = [f"{title}.table{row}.{name}" for name in statement.states]
            for id in [id for id in self.changed if id in ids]:
                old, new = entries[ids.index(id)], np.asarray(self.changed[id], float)
                rest = [x / (1 - old) if old < 1 else 1 / (len(ids) - 1) for x in entries]
                entries = [new if other == id else (1 - new) * x for other, x in zip(ids, rest, strict=True)]
            self.numbers |= {id: (entry, False) for id, entry in zip(ids, entries, strict=True)}
            here = math.prod(event for _, event in parents)
            chance = chance + here * sum((state == index) * entry for index, entry in enumerate(entries))
        return chance

    def _expected(self, link):
        (a, b), p = self.pair(link), self.prior(link.target)
        return a * p + b * (1 - p)

    def _caused(self, link):
        a, b = self.pair(link)
        if "likelihood" in link.keys:
            p = self.prior(link.target)
            a, b = _ratio(a * p, a * p + b * (1 - p)), _ratio((1 - a) * p, (1 - a) * p + (1 - b) * (1 - p))
        return np.where(self.on(link), a, b)

    def _pool(self, variable, links):
        if len({self.structure.literal[link.target][0] for link in links}) < len(links):
            raise UnsettledError("two pairs aimed at one variable")
        yes, no, count, otherwise = 1, 1, 0, 0
        for link in links:
            (a, b), on, premise = self.pair(link), self.on(link), link.premises[0]
            if len(links) > 1 and any(np.ndim(x) == 0 and x in (0, 1) for x in (a, b)):
                raise UnsettledError("a certainty in a pool")
            chance = self._facing(premise, np.where(self.true(link.target), a, b))
            yes, no, count = yes * np.where(on, chance, 1), no * np.where(on, 1 - chance, 1), count + on
            off = self.number(link.number_id("otherwise"), link.keys.get("otherwise"), (a + b) / 2)
            otherwise = otherwise + self._facing(premise, off) / len(links)
        if len(links) > 1:
            if self.stated_prior(variable):
                base = self.prior(variable)
            else:
                base = sum(self._facing(link.premises[0], self._expected(link)) for link in links) / len(links)
            if np.ndim(base) == 0 and base in (0, 1):
                raise UnsettledError("a certain base")
            yes, no = yes * (1 - base) ** np.maximum(count - 1, 0), no * base ** np.maximum(count - 1, 0)
        return np.where(count == 0, otherwise, _ratio(yes, yes + no))


def _ratio(part, whole):
    """0 out of 0 is an impossible combination."""
    return part / np.where(whole == 0, 1, whole)


def bayes_factor(title, worlds, others):
    """A statement's odds in `worlds` divided by its odds in `others`, or None where that is undefined."""
    (a, b), (c, d) = ([mass.item() for mass in each.masses(title)] for each in (worlds, others))
    if not (a or b) or not (c or d) or not ((a and b) or (c and d)):
        return None
    return a * d / (b * c) if b and c else math.inf
