"""The results of an analysis, as `argodds analyze --json` prints them."""

import math
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from argodds_schemas.changes import Changes
from argodds_schemas.problems import Note

LinkKind = Literal["reason", "evidence", "cause", "undercut", "constraint", "contradiction", "table"]


def _spell_infinity(value: float) -> float | Literal["inf", "-inf"]:
    return value if math.isfinite(value) else "inf" if value > 0 else "-inf"


Unbounded = Annotated[float, PlainSerializer(_spell_infinity, when_used="json")]


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class StatementResult(_Result):
    """What to believe of a statement, and how much it matters to its thesis."""

    text: str
    thesis: str = Field(description="The key of the thesis of its part of the map.")
    belief: float = Field(description="Its chance given everything. For named states, that of the first.")
    states: dict[str, float] = Field(description="The chance of each state given everything.")
    interval: tuple[float, float] | None = Field(description="Null while every number is a plain one.")
    if_true: float | None = Field(description="The thesis's belief had this been observed true. Null if impossible.")
    if_false: float | None = Field(description="The thesis's belief had this been observed false.")
    sensitivity: float | None = Field(description="if_true - if_false. For more states, the largest difference.")
    information: float = Field(description="Its mutual information with the thesis, in bits.")

    def shown_sensitivity(self) -> str | None:
        """For a file, where rounding noise would differ from one machine to the next."""
        if self.sensitivity is None:
            return None
        noise = 1e-10 * max(self.if_true or 0, self.if_false or 0)
        return rounded(self.sensitivity if abs(self.sensitivity) > noise else 0.0)


class LinkResult(_Result):
    """What a link does, measured against the same map with the link switched off."""

    id: str
    premises: tuple[str, ...]
    conclusion: str = Field(description="For an undercut, the conclusion of the first link that it switches off.")
    target: str = Field(description="The statement, argument or inference step that it is aimed at.")
    kind: LinkKind
    sign: Literal["+", "-"]
    bayes_factor: Unbounded | None = Field(description="The conclusion's odds, divided by its odds without the link.")
    thesis_without: float | None = Field(description="The thesis's belief without the link.")


class FindingResult(_Result):
    """What a finding does to the thesis."""

    statement: str
    state: str
    bayes_factor: Unbounded | None = Field(description="The thesis's odds, divided by its odds with this retracted.")
    bayes_factor_alone: Unbounded | None = Field(description="The same, with every other finding retracted first.")


class NumberResult(_Result):
    """How the thesis answers to one number."""

    id: str
    kind: Literal["probability", "strength"]
    value: Unbounded
    default: bool = Field(description="True if the author did not state it.")
    source: str | None
    thesis: str = Field(description="The key of the thesis of its part of the map.")
    derivative: Unbounded = Field(description="Of the thesis's belief with respect to this number.")
    flips_at: float | None = Field(description="The nearest value at which the thesis crosses the threshold.")

    @property
    def leverage(self) -> float:
        """About how far the thesis moves if this number's odds, or this strength, is doubled."""
        scale = self.value if self.kind == "strength" else self.value * (1 - self.value)
        return self.derivative * scale * math.log(2) if 0 < scale < math.inf else 0.0


class Analysis(_Result):
    """Everything that argodds says about a map."""

    exact: bool = Field(description="False if a claim has so many different strengths that a grid was used.")
    threshold: float = Field(description="The belief that `flips_at` refers to.")
    supposed: Changes = Field(description="What was supposed for this run, in place of what the map says.")
    theses: tuple[str, ...] = Field(description="One for each connected part of the map.")
    statements: dict[str, StatementResult]
    links: tuple[LinkResult, ...]
    findings: tuple[FindingResult, ...]
    numbers: tuple[NumberResult, ...]
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        theses = ", ".join(f"{key}: {rounded(self.statements[key].belief)}" for key in self.theses[:5])
        return f"<Analysis of {len(self.statements)} statements. {theses}>"

    __str__ = __repr__


@lru_cache(maxsize=4096)
def rounded(value: float, certain_at_one: bool = True) -> str:
    """Three significant digits, or as many more as it takes to keep what is not certain away from 1."""
    digits, steady = 3, float(f"{value:.12g}")  # so that rounding noise cannot decide a tie
    value = value if abs(steady) == 1 else steady
    while certain_at_one and abs(value) < 1 and abs(float(f"{value:.{digits}g}")) == 1:
        digits += 1
    short = float(f"{value:.{digits}g}")
    if not 1e-4 <= abs(short) < 1e6 and short and math.isfinite(short):
        mantissa, exponent = f"{short:.2e}".split("e")
        return f"{float(mantissa)}e{int(exponent):+d}"
    return repr(short + 0.0).removesuffix(".0")
