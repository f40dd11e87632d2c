import math

import pytest

from argodds_schemas.numbers import NumberError, probability, strength
from argodds_schemas.results import rounded


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.85", 0.85), ("85%", 0.85), ("85 %", 0.85), ("17/20", 0.85), ("1 in 20", 0.05), ("1 IN 20", 0.05),
        ("1e-6", 1e-6), ("1E-21", 1e-21), ("3:1", 0.75), (".5", 0.5), ("0,85", 0.85), ("12,5%", 0.125),
        ("1 in 8,543", 1 / 8543), ("1 in 1,000,000", 1e-6), ("0.3,", 0.3), (1, 1.0), ("0", 0.0),
    ],
)  # fmt: skip
def test_probabilities(written, value):
    assert probability(written) == value


@pytest.mark.parametrize(
    "written", ["85", "-0.1", "1/0", "0:0", "3/2", "nan", math.nan, True, None, "", "1e-999", "likely", "75-95%", [0.5]]
)
def test_what_is_no_probability(written):
    with pytest.raises(NumberError):
        probability(written)


@pytest.mark.parametrize(
    ("written", "value"),
    [("Very Strong", 16), ("very_strong", 16), ("2,5", 2.5), ("017", 17), ("0x10", 16), (".inf", math.inf), ("3:1", 3)],
)
def test_strengths(written, value):
    assert strength(written) == value


@pytest.mark.parametrize("written", ["0.8", "inductive", "2-8", "weak to strong", "1,000", "1e999"])
def test_what_is_no_strength(written):
    with pytest.raises(NumberError):
        strength(written)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.954084, "0.954"), (0.96037, "0.96"), (1.0, "1"), (0.0, "0"), (-0.0, "0"), (0.99996, "0.99996"),
        (-0.9996, "-0.9996"), (1 - 2**-53, "0.9999999999999999"), (1e-21, "1.0e-21"), (1234.5, "1230"),
        (2.5e9, "2.5e+9"), (0.000123456, "0.000123"), (0.99949999999999, "0.9995"),
    ],
)  # fmt: skip
def test_three_digits_but_never_a_false_certainty(value, text):
    assert rounded(value) == text
