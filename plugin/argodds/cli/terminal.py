"""The results as tables for a terminal. Users' text always goes in as `Text`, so it is never taken for markup."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rich.console import Console
from rich.table import Table
from rich.text import Text

from argodds_schemas.maps import Map
from argodds_schemas.problems import printable
from argodds_schemas.results import Analysis, FindingResult, LinkResult, NumberResult, StatementResult, rounded

_ROWS = 8
_PARTS = 3
_NEGLIGIBLE = 1e-10
_Row = TypeVar("_Row")


@dataclass
class _Part:
    statements: dict[str, StatementResult] = field(default_factory=dict)
    links: list[LinkResult] = field(default_factory=list)
    findings: list[FindingResult] = field(default_factory=list)
    numbers: list[NumberResult] = field(default_factory=list)


def show(argument_map: Map, analysis: Analysis, everything: bool) -> None:
    parts: dict[str, _Part] = defaultdict(_Part)
    for key, statement in analysis.statements.items():
        parts[statement.thesis].statements[key] = statement
    for link in analysis.links:
        parts[analysis.statements[link.conclusion].thesis].links.append(link)
    for finding in analysis.findings:
        parts[analysis.statements[finding.statement].thesis].findings.append(finding)
    for number in analysis.numbers:
        parts[number.thesis].numbers.append(number)
    theses = sorted(analysis.theses, key=lambda key: -len(parts[key].statements))
    argued = [key for key in theses if len(parts[key].statements) > 1][: None if everything else _PARTS]
    view = _View(argument_map, analysis, everything)
    for key in argued:
        view.part(key, parts[key])
    view.other_theses(theses[len(argued) :])


class _View:
    def __init__(self, argument_map: Map, analysis: Analysis, everything: bool):
        self._map = argument_map
        self._analysis = analysis
        self._everything = everything
        self._console = Console(highlight=False, emoji=False, markup=False)
        self._console.width = min(self._console.width, 120)
        self._bar_width = 21 if self._console.width >= 100 else 13
        is_plain = self._console.options.ascii_only
        self._full, self._empty, self._mark = "#.|" if is_plain else "█·│"

    def part(self, key: str, part: _Part) -> None:
        thesis = part.statements[key]
        self._print(self._text(self._map.statements[key].name, "bold"))
        if thesis.text and thesis.text != key:
            self._print(self._text(thesis.text))
        for state, chance in thesis.states.items():
            if state != "false" or len(thesis.states) > 2:
                label = "belief" if state == "true" else state
                self._print(self._bar(chance, 40) + self._text(f"  {label} {rounded(chance)}", "bold"))
        if not self._analysis.exact:
            self._print(Text("Not exact: within 0.001.", "yellow"))
        if any(finding.statement == key for finding in part.findings):
            self._print(Text("It is observed, so nothing can move it. Choose another thesis with --thesis.", "yellow"))
        self._statements(key, part)
        self._links(thesis, part.links)
        self._findings(part.findings)
        self._numbers(part.numbers)
        self._print(Text())

    def other_theses(self, keys: list[str]) -> None:
        rows = [
            [self._claim(key), self._bar(belief := self._analysis.statements[key].belief), rounded(belief)]
            for key in self._top(keys)
        ]
        self._table("Statements and parts that stand apart", ["thesis", "", "belief"], rows, len(keys))

    def _statements(self, thesis: str, part: _Part) -> None:
        keys = sorted(part.statements.keys() - {thesis}, key=lambda k: (-_size(part.statements[k].sensitivity), k))
        observed = {finding.statement for finding in part.findings}
        rows = []
        for key in self._top(keys):
            each = part.statements[key]
            belief = "observed" if key in observed else rounded(each.belief)
            swing = self._swing(each.if_false, each.if_true, part.statements[thesis].belief)
            rows.append([self._claim(key), belief, _figure(each.if_false), _figure(each.if_true), swing])
        headers = ["statement", "belief", "if false", "if true", f"0{'thesis':^{self._bar_width - 2}}1"]
        self._table("What moves it most: the thesis's belief, had each been observed", headers, rows, len(keys))
        best = max(keys, key=lambda key: round(part.statements[key].information, 10))
        if part.statements[best].information > 1e-6:
            bits = rounded(part.statements[best].information)
            self._print(Text("Find out next: ") + self._name(best) + Text(f" ({bits} bits)", "dim"))

    def _links(self, thesis: StatementResult, links: list[LinkResult]) -> None:
        links = [link for link in links if link.thesis_without is not None]
        links.sort(key=lambda link: -_size((link.thesis_without or 0) - thesis.belief))
        rows = [
            [self._text(each.id), f"{each.sign} {each.kind}", _factor(each.bayes_factor), _figure(each.thesis_without)]
            for each in self._top(links)
        ]
        self._table("Links that matter most", ["link", "kind", "Bayes factor", "thesis without"], rows, len(links))

    def _findings(self, findings: list[FindingResult]) -> None:
        findings = sorted(findings, key=lambda each: -_log_size(each.bayes_factor))
        rows = [
            [
                self._name(each.statement),
                self._text(each.state),
                *map(_factor, (each.bayes_factor, each.bayes_factor_alone)),
            ]
            for each in self._top(findings)
        ]
        self._table("Findings", ["statement", "observed", "Bayes factor", "taken alone"], rows, len(findings))

    def _numbers(self, numbers: list[NumberResult]) -> None:
        numbers = sorted(numbers, key=lambda each: -_size(each.leverage))
        shown = [each for each in numbers if self._everything or _size(each.leverage) or each.flips_at is not None]
        rows = [
            [
                self._text(each.id),
                _factor(each.value) if each.kind == "strength" else rounded(each.value),
                "default" if each.default else "",
                f"{each.leverage:+z.3f}",
                _figure(each.flips_at),
            ]
            for each in self._top(shown)
        ]
        headers = ["number", "value", "", "per doubling", "flips at"]
        self._table(
            "Numbers that matter most: the change in the thesis as their odds double", headers, rows, len(numbers)
        )
        defaults = [each for each in numbers if each.default]
        if defaults and _size(defaults[0].leverage):
            count = Text(f" ({len(defaults):,} of {len(numbers):,} numbers are defaults)", "dim")
            self._print(Text("Replace this default first: ") + self._text(defaults[0].id, "bold") + count)

    def _table(self, title: str, headers: list[str], rows: Sequence[Sequence[Any]], total: int) -> None:
        if not rows:
            return
        table = Table(box=None, header_style="dim", pad_edge=False)
        table.add_column(headers[0], overflow="fold")
        for header in headers[1:]:
            table.add_column(header, justify="left" if header == "kind" else "right", no_wrap=True)
        for row in rows:
            table.add_row(*row)
        self._print(Text(f"\n{title}", "bold"))
        self._print(table)
        if total > len(rows):
            self._print(Text(f"and {total - len(rows):,} more, with --all", "dim"))

    def _bar(self, chance: float, width: int | None = None) -> Text:
        width = width or self._bar_width
        full = round(chance * width)
        return Text.assemble((self._full * full, "blue"), (self._empty * (width - full), "dim"))

    def _swing(self, if_false: float | None, if_true: float | None, now: float) -> Text:
        """The span between the two beliefs on a scale from 0 to 1, with a mark where the thesis stands."""
        first, last, mark = (
            round((now if each is None else each) * (self._bar_width - 1)) for each in (if_false, if_true, now)
        )
        color = "blue" if (if_true or 0) >= (if_false or 0) else "dark_orange"
        cells = [
            (self._full, color) if min(first, last) <= cell <= max(first, last) else (self._empty, "dim")
            for cell in range(self._bar_width)
        ]
        cells[mark] = self._mark, "bold"
        return Text.assemble(*cells)

    def _top(self, rows: list[_Row]) -> list[_Row]:
        return rows if self._everything else rows[:_ROWS]

    def _name(self, key: str) -> Text:
        return self._text(self._map.statements[key].name)

    def _claim(self, key: str) -> Text:
        """What it means for a statement to be true. With named states, that is the first."""
        state = self._map.statements[key].states[0]
        return self._name(key) + self._text("" if state == "true" else f" = {state}")

    def _text(self, text: str, style: str = "") -> Text:
        encoding = self._console.encoding
        return Text(printable(text).encode(encoding, "replace").decode(encoding), style)

    def _print(self, content: Text | Table) -> None:
        self._console.print(content)


def _size(value: float | None) -> float:
    """For sorting: a magnitude in which rounding noise makes no difference."""
    return 0.0 if value is None or abs(value) < _NEGLIGIBLE else float(f"{abs(value):.9g}")


def _log_size(factor: float | None) -> float:
    return math.inf if factor == 0 else _size(math.log(factor or 1))


def _figure(value: float | None) -> str:
    return "-" if value is None else rounded(value)


def _factor(value: float | None) -> str:
    return "-" if value is None else rounded(value, certain_at_one=False)
