"""What the rows of a sheet say, before any map is at hand."""

import math
import re
from typing import Literal, NamedTuple

from argodds_schemas import numbers
from argodds_schemas.problems import MeaningError, Note, Place

_ID = re.compile(
    r"(?P<owner>.*?)\.(?P<key>prior|premise|inference|rephrase|strength|reliability|power|holds|otherwise"
    r"|(?:likelihood|chance)\.if_(?:true|false)|table(?:\[.*\])?\..+)",
    re.IGNORECASE | re.DOTALL,
)
_STRENGTH_KEYS = ("strength", "inference", "rephrase")
_DATE = re.compile(r"\d+([-/.:])\d+\1\d+.*|\d+[-. ]+[^\W\d_]{3,4}\.?([- ]\d+)?|[^\W\d_]{3}[-. ]+\d+|\d+:\d\d [AP]M")

DATE_FIX = "Format the cell as text and type the number again, or write it as a decimal or a percentage."


class Texts(NamedTuple):
    """What a number is about, in the author's words. A statement's own numbers have only the first."""

    statement: str = ""
    relation: str = ""
    conclusion: str = ""


class Answer(NamedTuple):
    """One row. A number that the template showed and nobody changed is `kept`: it only fills in for a default.

    It is `unsure` if the sheet does not tell whether somebody changed it: then it counts if the map has another.
    But if the sheet has answers elsewhere, it is only `shown`, and never counts.
    """

    id: str
    texts: Texts
    written: str
    source: str | None = None
    place: Place | None = None
    sheet: str = ""
    standing: Literal["answered", "kept", "unsure", "shown"] = "answered"
    has_twin: bool = False  # a row with another id has the same texts, so they do not tell which is meant

    @property
    def name(self) -> str:
        return self.id or self.texts.statement[:80] or self.written

    def value(self, key: str) -> float:
        try:
            return (numbers.strength if is_strength(key) else numbers.probability)(self.written)
        except numbers.NumberError as error:
            if _DATE.fullmatch(self.written):
                raise MeaningError(f"'{self.written}' is a date or a time", self.place, DATE_FIX) from None
            raise MeaningError(str(error), self.place, error.fix) from None


class Answers(NamedTuple):
    """The rows of some sheets, and the notes from reading them. One of these serves any number of maps."""

    rows: tuple[Answer, ...]
    notes: tuple[Note, ...] = ()


def split_id(number_id: str) -> tuple[str, str]:
    """Whose number it is, and its key in lower case. An id that ends in no key has the key ''."""
    match = _ID.fullmatch(number_id)
    return (match["owner"], match["key"].casefold()) if match else (number_id, "")


def is_strength(key: str) -> bool:
    return key in _STRENGTH_KEYS


def spelled(value: float, key: str) -> str:
    """A value for people to read, which reads back as itself to 15 digits."""
    return numbers.STRENGTH_WORDS[value] if is_strength(key) and value in numbers.STRENGTH_WORDS else f"{value:.15g}"


def is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9) and (first == 1) == (second == 1)
