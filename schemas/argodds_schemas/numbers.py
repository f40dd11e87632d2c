"""The ways to write a probability or a strength. Each parser raises `NumberError` with the fix."""

import math
import re
from fractions import Fraction
from numbers import Real

STRENGTHS = {"weak": 2.0, "moderate": 4.0, "strong": 8.0, "very strong": 16.0, "decisive": 128.0, "absolute": math.inf}
STRENGTH_WORDS = {value: word for word, value in STRENGTHS.items()}

_DECIMAL = r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)"
_PLAIN = re.compile(rf"{_DECIMAL} ?(%?)")
_RATIO = re.compile(rf"{_DECIMAL} ?(/|:| in ) ?{_DECIMAL}")
_OTHER_BASE = re.compile(r"0x[0-9a-f]+|0o[0-7]+|0b[01]+")
_UNCERTAIN = re.compile(
    r"\d ?%? ?[-\u2013] ?\.?\d| to |likely|probable|remote|^almost (no chance|certain)|^nearly certain|^roughly even"
)
_WITH_COMMAS = re.compile(r"\d+(?:,\d+)+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")

_PROBABILITY_FORMS = "Write a number from 0 to 1, such as 0.85, 85%, 17/20, 1 in 20, 1e-6 or, as odds, 3:1."
_STRENGTH_FORMS = f"Write a number from 1 up, or one of: {', '.join(STRENGTHS)}."


class NumberError(ValueError):
    """A value is not what its key takes."""

    def __init__(self, message: str, fix: str):
        super().__init__(message)
        self.fix = fix


def probability(written: object) -> float:
    """A chance from 0 to 1, from a number or its text."""
    value = _number(written, "probability", _PROBABILITY_FORMS, odds=True)
    if not 0 <= value <= 1:
        fix = f"If you mean a percentage, write {value:g}%." if 1 < value <= 100 else _PROBABILITY_FORMS
        raise NumberError(f"{written} is not a probability", fix)
    return value


def strength(written: object) -> float:
    """A factor on odds from 1 up, from a number, its text or a word."""
    word = " ".join(re.split(r"[\s_-]+", written.strip(" ,").lower())) if isinstance(written, str) else ""
    if word in STRENGTHS:
        return STRENGTHS[word]
    if word in ("inf", ".inf", "∞"):
        return math.inf
    value = _number(written, "strength", _STRENGTH_FORMS, odds=False)
    if not value >= 1:
        raise NumberError(f"{written} is not a strength", f"{_STRENGTH_FORMS} An attack divides the odds by it.")
    return value


def _number(written: object, kind: str, forms: str, odds: bool) -> float:
    if isinstance(written, Real) and not isinstance(written, bool):
        return float(written)
    if written is None:
        raise NumberError(f"the {kind} is missing", forms)
    text = " ".join(written.lower().split()).removesuffix(",") if isinstance(written, str) else ""
    text = _without_commas(text)
    try:
        if match := _PLAIN.fullmatch(text):
            return _rounded(Fraction(match[1]) / (100 if match[2] else 1))
        if match := _RATIO.fullmatch(text):
            top, bottom = Fraction(match[1]), Fraction(match[3])
            if top >= 0 and bottom >= 0:
                return _rounded(top / (top + bottom if odds and match[2] == ":" else bottom))
        if _OTHER_BASE.fullmatch(text):
            return float(int(text, 0))
    except (ArithmeticError, ValueError):
        raise NumberError(f"{written} is not a {kind} that can be computed with", forms) from None
    if isinstance(written, dict) or _UNCERTAIN.search(text):
        raise NumberError("uncertain numbers are not supported in this version", forms)
    raise NumberError(f"'{written}' is not a {kind}" if text else f"this is not a single {kind}", forms)


def _rounded(exact: Fraction) -> float:
    if exact and not float(exact):
        raise ArithmeticError("a tiny chance must not become an impossibility")
    return float(exact)


def _without_commas(text: str) -> str:
    """Read each comma as a decimal point or a thousands separator, where only one of the two makes sense."""

    def rewritten(match: re.Match[str]) -> str:
        digits = match[0]
        if not _THOUSANDS.fullmatch(digits):
            return digits.replace(",", ".")
        if digits.count(",") > 1 or re.search(r"/|:| in ", text):
            return digits.replace(",", "")
        raise NumberError(
            f"the comma in {digits} is ambiguous", f"Write {digits.replace(',', '.')} or {digits.replace(',', '')}."
        )

    return _WITH_COMMAS.sub(rewritten, text)
