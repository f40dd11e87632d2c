"""The keys that authors write on statements and links, and the settings of a whole map."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, WithJsonSchema

from argodds_schemas.numbers import NumberError, probability, strength
from argodds_schemas.tables import Table

# Keys that are reserved for features still to come. Using one is an error, since ignoring it would give wrong beliefs.
RESERVED_KEYS = frozenset(
    {"baseline", "constraint", "credibility", "logic", "mitigated_by", "one_of", "relevant_if", "validity"}
)
ROLES = frozenset({"outcome", "hypothesis", "evidence"})
RESERVED_ROLES = frozenset({"report", "assumption"})


def label(name: str) -> str:
    """A tag or a scheme as it is matched: `ExpertOpinion` and `expert opinion` are the same."""
    return re.sub(r"[\s#_-]+", "", name).casefold()


def _lowercase(word: object) -> object:
    return word.strip(" ,").lower() if isinstance(word, str) else word


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_rows(value: object) -> object:
    return [value] if isinstance(value, list) and value and not isinstance(value[0], list) else value


def _table(rows: tuple[tuple[float, ...], ...]) -> Table:
    uneven = [index for index, row in enumerate(rows, 1) if len(row) != len(rows[0]) or not row]
    if uneven or not rows:
        problem = f"row {uneven[0]} has {len(rows[uneven[0] - 1])} entries" if uneven else "there are no rows"
        raise NumberError(problem, "Give every row one entry for each state, with points for decimals.")
    return Table(rows)


def _two_items(value: object) -> object:
    if isinstance(value, Mapping):
        raise NumberError("a likelihood for each rival is not supported in this version", "Write a pair: [0.8, 0.1].")
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise NumberError("this is not a pair", "Write two probabilities, with points for decimals: [0.8, 0.1].")
    return value


def _state(value: object) -> str | None:
    if isinstance(value, Mapping):
        raise NumberError("uncertain findings are not supported in this version", "Write true, false or a state.")
    if isinstance(value, list):
        raise NumberError("a finding is a single state", "Write true, false or the name of a state.")
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else re.sub(r",$", "", str(value))


Probability = Annotated[
    float,
    PlainValidator(probability),
    WithJsonSchema({"type": ["number", "string"], "minimum": 0, "maximum": 1, "examples": [0.85, "85%", "1 in 20"]}),
]
Strength = Annotated[
    float,
    PlainValidator(strength),
    WithJsonSchema({"type": ["number", "string"], "minimum": 1, "examples": [2.5, "strong"]}),
]
Pair = Annotated[tuple[Probability, Probability], BeforeValidator(_two_items)]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_list),
    WithJsonSchema({"type": ["array", "string"], "items": {"type": ["string", "number", "boolean"]}}),
]
if TYPE_CHECKING:
    Rows = Table
else:
    Rows = Annotated[tuple[tuple[Probability, ...], ...], BeforeValidator(_as_rows), AfterValidator(_table)]
State = Annotated[str | None, PlainValidator(_state), WithJsonSchema({"type": ["boolean", "string", "null"]})]
Reading = Annotated[Literal["reason", "evidence", "cause"], BeforeValidator(_lowercase)]


class _Keys(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, populate_by_name=True)


class StatementKeys(_Keys):
    """What an author may say of a statement."""

    prior: Probability | None = Field(None, description="Its chance before anything on the map bears on it.")
    observed: State = Field(None, description="A finding: true, false or one of its states.")
    thesis: Annotated[bool, BeforeValidator(_lowercase)] = Field(False, description="Measure results against it.")
    role: Annotated[str, BeforeValidator(_lowercase)] | None = Field(
        None, description="outcome, hypothesis or evidence. A label that changes no number."
    )
    states: Names | None = Field(None, description="Its states, in place of true and false.")
    given: Names | None = Field(None, description="The titles of the statements that its table depends on.")
    table: Rows | None = Field(
        None, description="A row for each combination of `given`, the last varying fastest, true before false."
    )


class LinkKeys(_Keys):
    """What an author may say of a relation or an inference step."""

    strength: Strength | None = Field(None, description="The factor on the conclusion's odds while the link is on.")
    likelihood: Pair | None = Field(None, description="The premise's chance if the conclusion is true, and if false.")
    reliability: Probability | None = Field(None, description="Short for the likelihood [r, 1 - r].")
    power: Probability | None = Field(None, description="The chance that the premise causes or prevents it.")
    chance: Pair | None = Field(None, description="The conclusion's chance if the premise is true, and if false.")
    reading: Reading | None = Field(None, alias="as", description="Read the link as a reason, evidence or a cause.")
    holds: Probability | None = Field(None, description="The chance that the link holds at all.")
    otherwise: Probability | None = Field(None, description="The chance of evidence while its link is off.")


class Defaults(_Keys):
    """Numbers for whatever has none of its own."""

    model_config = ConfigDict(extra="forbid")

    prior: Probability | None = Field(None, description="For a statement. Built in: 0.5.")
    premise: Probability | None = Field(None, description="For a granted premise. Built in: 0.9.")
    strength: Strength | None = Field(None, description="For a relation. Built in: moderate.")
    inference: Strength | None = Field(None, description="For an inference step. Built in: very strong.")
    reading: Reading | None = Field(None, alias="as", description="How to read a relation. Built in: reason.")
    rephrase: Strength | None = Field(None, description="For a rephrase, in formats that have them.")


class MapDefaults(Defaults):
    """Defaults for the whole map, which a tag or an inference rule may refine."""

    tags: dict[str, Defaults] = Field({}, description="Defaults for what carries a tag, by the tag without its #.")
    schemes: dict[str, Defaults] = Field({}, description="Defaults for the steps that name a rule, by that name.")


class Settings(_Keys):
    """What stands under `argodds:` in the front matter."""

    model_config = ConfigDict(extra="forbid")

    defaults: MapDefaults = Field(default_factory=MapDefaults)


class Keys(StatementKeys, LinkKeys):
    """The keys that argodds reads from a data block. Other keys belong to other tools."""

    source: str | None = Field(None, description="Where the numbers on this line came from.")
    credence: Probability | None = Field(None, description="vargdown's name for `prior`.")
    inference: Probability | None = Field(None, description="vargdown's name for a step's `holds`.")
