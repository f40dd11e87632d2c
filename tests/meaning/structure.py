"""What a sketch's variables, links and theses are, and which links have weight. Written from the rules alone."""

import math
from dataclasses import dataclass

import networkx as nx

WORDS = {"weak": 2, "moderate": 4, "strong": 8, "very strong": 16, "decisive": 128, "absolute": math.inf}


class UnsettledError(Exception):
    """The rules make this map an error, or do not say what it means."""


@dataclass(eq=False)
class Link:
    id: str
    premises: list
    target: str
    sign: str
    kind: str
    keys: dict
    owner: str  # the link itself, or the statement whose keys serve it
    default: float  # its strength if none is stated
    step: bool = False
    strict: bool = False
    aims: tuple = ()  # the statements that it has weight for

    def number_id(self, key):
        return f"{self.owner if key in self.keys else self.id}.{key}"


class Structure:
    def __init__(self, sketch, changed):
        self.sketch, self.changed = sketch, changed
        self.steps = [step for steps in sketch.arguments.values() for step in steps]
        self.links = list(self._links())
        owners = {link.owner for link in self.links}
        shared = {title: statement.keys for title, statement in sketch.statements.items()} | sketch.argument_keys
        if len({link.id for link in self.links}) < len(self.links) or any(shared[t] for t in shared.keys() - owners):
            raise UnsettledError("a link written twice, or keys that serve no link")
        self._refuse_what_argdown_drops()
        self._merge()
        self.arrows = self._arrows()
        self.theses = self.choose_theses()
        self._drop_duplicates()
        self._drop_circles()

    def default(self, key, fallback, title=None, rule=None):
        defaults, statement = self.sketch.defaults, self.sketch.statements.get(title)
        by_tag = defaults.get("tags", {}).get(statement and statement.tag, {})
        value = {**defaults, **by_tag, **defaults.get("schemes", {}).get(rule, {})}.get(key, fallback)
        return WORDS.get(value, value)

    def written_strength(self, link):
        value = self.changed.get(link.number_id("strength"), link.keys.get("strength", link.default))
        return WORDS.get(value, value)

    def numbered(self, argument):
        return [premise for step in self.sketch.arguments[argument] for premise in step.premises]

    def last_step(self, argument):
        return [link for link in self.links if link.step and link.id.startswith(argument)][-1]

    def undercuts(self, link):
        """The undercuts that can switch a link off."""
        targets = {link.id, *link.premises}
        return [cut for cut in self.links if cut.kind == "undercut" and cut is not link and cut.target in targets]

    def favoured(self, link, aim):
        """The variable and the side of it that a link speaks for."""
        variable, side = self.literal[aim]
        return variable, side == (link.sign == "+")

    def _links(self):
        sketch = self.sketch
        last = {title: steps[-1].conclusion for title, steps in sketch.arguments.items()}

        def keys_and_owner(id, source, own, is_step=False):
            shared = sketch.argument_keys.get(source, {}) if source in last else sketch.statements[source].keys
            if not own and not shared and source in last and not is_step:  # the relation starts at the conclusion
                return keys_and_owner(id, last[source], own)
            return (own, id) if own else (shared, source)

        for title, steps in sketch.arguments.items():
            previous = []
            for step in steps:
                id, premises = f"{title}->{step.conclusion}", step.uses or previous + step.premises
                deductive = sketch.strict or step.rule == "modus ponens"
                default = math.inf if deductive else self.default("inference", 16, rule=step.rule)
                keys, owner = keys_and_owner(id, title, step.keys, is_step=True)
                yield Link(id, premises, step.conclusion, "+", "reason", keys, owner, default, True, False)
                previous = [step.conclusion]
        for relation in sketch.relations:
            source, sign, target = relation.source, relation.sign, relation.target
            given = sketch.statements[target].given if target in sketch.statements else ()
            if sign == "><" or (sign != "_" and last.get(source, source) in given):
                if sign != "><" and relation.keys:
                    raise UnsettledError("keys on an arrow of a table")
                continue
            premise, aimed = last.get(source, source), f"{target}->{last[target]}" if target in last else target
            id = f"{source}_>{aimed}" if sign == "_" else f"{source}->{target}"
            keys, owner = keys_and_owner(id, source, relation.keys)
            strict = sketch.strict and sign != "_" and not premise.startswith("<") and not target.startswith("<")
            default = math.inf if strict or sign == "_" else self.default("strength", 4, source)
            if sign == "_" or (sign == "-" and target in last):
                kind, target, sign = "undercut", aimed, "-"
            elif "power" in keys or "chance" in keys or ("likelihood" in keys and keys.get("as") == "cause"):
                kind = "cause"
            elif "likelihood" in keys or "reliability" in keys or keys.get("as") == "evidence":
                kind = "evidence"
            elif strict or target in last:
                kind = "constraint" if strict and sign == "-" and not keys else "reason"
            else:
                kind = "evidence" if keys.get("as", self.default("as", None, source)) == "evidence" else "reason"
            yield Link(id, [premise], target, sign, kind, keys, owner, default, False, strict)

    def _merge(self):
        """Give each statement its variable, named after the first statement in it, and its side of that variable."""
        same = nx.DiGraph()
        same.add_nodes_from((title, side) for title in self.sketch.statements for side in (True, False))
        for relation in self.sketch.relations:
            if relation.sign == "><":
                for side in (True, False):
                    nx.add_cycle(same, [(relation.source, side), (relation.target, not side)])
        entails = same.copy()
        for link in self.links:
            alone = link.kind == "reason" and len(link.premises) == 1 and link.target in self.sketch.statements
            certain = self.written_strength(link) == math.inf and "holds" not in link.keys
            if alone and certain and not self.undercuts(link):
                entails.add_edge((link.premises[0], True), (link.target, link.sign == "+"))
        for group in nx.strongly_connected_components(entails):
            nx.add_cycle(same, group)
            nx.add_cycle(same, [(title, not side) for title, side in group])
        self.literal = {}
        for title in self.sketch.statements:
            if title not in self.literal:
                group = nx.descendants(same, (title, True))
                if (title, False) in group:
                    raise UnsettledError("an odd cycle of contradictions")
                self.literal |= {title: (title, True)} | {other: (title, side) for other, side in group}
        self.members = {}
        for title in self.sketch.statements:
            self.members.setdefault(self.literal[title][0], []).append(title)

    def _arrows(self):
        arrows = nx.DiGraph()
        arrows.add_nodes_from(self.members)
        for link in self.links:
            if link.kind != "undercut":
                link.aims = self.numbered(link.target) if link.target in self.sketch.arguments else [link.target]
        for link in self.links:
            ends = link.aims
            if link.kind == "undercut":
                ends = [link.target] if link.target in self.literal else [link.target.split("->")[1]]
            arrows.add_edges_from((self.literal[p][0], self.literal[end][0]) for p in link.premises for end in ends)
        for title, statement in self.sketch.statements.items():
            arrows.add_edges_from((self.literal[given][0], self.literal[title][0]) for given in statement.given)
        for argument, steps in self.sketch.arguments.items():
            if not all(
                nx.has_path(arrows, *(self.literal[t][0] for t in (p, steps[-1].conclusion)))
                for p in self.numbered(argument)
            ):
                raise UnsettledError("an idle premise")
        arrows.remove_edges_from(list(nx.selfloop_edges(arrows)))
        return arrows

    def choose_theses(self, asked=None):
        """The thesis of each statement and argument."""
        theses, statements = {}, self.sketch.statements
        for part in nx.weakly_connected_components(self.arrows):
            titles = [title for title in statements if self.literal[title][0] in part]
            chosen = [title for title in titles if title == asked] or [t for t in titles if statements[t].thesis]
            if not chosen:
                tops = [title for title in titles if not self.arrows.out_degree(self.literal[title][0])] or titles
                chosen = [max(tops, key=lambda title: len(nx.ancestors(self.arrows, self.literal[title][0])))]
            theses |= dict.fromkeys(titles, chosen[0])
        return theses | {title: theses[steps[-1].conclusion] for title, steps in self.sketch.arguments.items()}

    def _drop_duplicates(self):
        kept = {}
        direct = [link for link in self.links if link.target in self.literal and link.kind != "undercut"]
        for link in sorted(direct, key=self.written_strength, reverse=True):
            premises, (variable, side) = (
                frozenset(map(self.literal.get, link.premises)),
                self.favoured(link, link.target),
            )
            first = kept.setdefault((premises, variable, side), link)
            if first is not link:
                if link.sign == first.sign or {link.kind, first.kind} != {"reason"} or link.step or first.step:
                    raise UnsettledError("two links say the same")
                link.aims = []
        self.duplicates = len(kept) < len(direct)
        supports = {(*link.premises, link.target) for link in direct if link.sign == "+" and not link.step}
        for link in self.links:
            if link.target in self.sketch.arguments:
                link.aims = [aim for aim in link.aims if (*link.premises, aim) not in supports]
                for aim in link.aims:
                    first = kept.setdefault((frozenset(map(self.literal.get, link.premises)), *self.literal[aim]), link)
                    alike = [other for other in link.aims if self.literal[other] == self.literal[aim]]
                    if len(alike) > 1 or (first is not link and aim not in first.aims):
                        raise UnsettledError("two links say the same")

    def _refuse_what_argdown_drops(self):
        last = {title: steps[-1].conclusion for title, steps in self.sketch.arguments.items()}
        ends = {(last.get(r.source, r.source), r.target): r.sign for r in self.sketch.relations}
        for (source, target), sign in ends.items():
            opposed = {"><", "-"} if self.sketch.strict else {"><"}
            if sign == "-" and target in last:
                for premise in self.numbered(target):
                    if ends.get((source, premise)) in ("-", "><") or ends.get((premise, source)) in opposed:
                        raise UnsettledError("an attack on an argument by what opposes one of its premises")
            elif sign in opposed and source != target and ends.get((target, source)) == sign:
                raise UnsettledError("a symmetric relation written from both ends")

    def _drop_circles(self):
        def circles():
            supports = nx.DiGraph()
            for link in links:
                supports.add_edges_from(
                    (self.literal[p], self.favoured(link, a)) for p in link.premises for a in link.aims
                )
            return {node: group for group in nx.strongly_connected_components(supports) for node in group}

        links = [link for link in self.links if link.kind in ("reason", "evidence", "cause")]
        for link in links:
            link.aims = [
                aim for aim in link.aims if self.favoured(link, aim) not in map(self.literal.get, link.premises)
            ]
        circle = circles()
        for link in links:
            if link.target in self.sketch.arguments:
                link.aims = [
                    aim for aim in link.aims if self.literal[link.premises[0]] not in circle[self.literal[aim]]
                ]
        circle = circles()
        self.circular = any(len(group) > 1 for group in circle.values())
        for link in links:
            for aim in link.aims:
                group = circle[self.favoured(link, aim)]
                inside = [self.literal[premise][0] for premise in link.premises if self.literal[premise] in group]
                if inside:
                    end = self.literal[aim][0]
                    distance = nx.shortest_path_length(self.arrows, target=self.literal[self.theses[aim]][0])
                    if end not in distance:
                        first = next(variable for variable in self.members if variable in dict(group))
                        distance = nx.shortest_path_length(self.arrows, target=first)
                    if any(distance[end] >= distance[premise] for premise in inside):
                        link.aims = []
