"""Reading and annotating, held against @argdown/core."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

from argdown.comparison import SOUND, annotated, compare
from argdown.inputs import mutated, soup
from argodds_schemas.problems import MeaningError
from official import needs_official, parse_all

pytestmark = needs_official

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the corpus is not beside the repository")

STRUCTURE = "<X>\n\n(1) [P]: p\n----\n(2) [C]: c\n"
SMALL_CASES = {
    "[A]: outer\n  + [B]: b\n    - [A]: inner\n": "same",
    "[A]: first {isCanonical: true}\n\n[A]: second\n": "same",
    "[a [b] c]: so.{x:1}. @[A] *i* x.v.y #(a tag) \\_ [label](url)\n": "same",
    "===\nmodel: {mode: strict}\n===\n\n[A]\n  - [B]\n  -> [B]\n  + [C]\n": "same",
    f"{STRUCTURE}\n[C]\n  + <X>\n\n[Q]\n  -> [P]\n  -> <X>\n  _> <X>\n": "same",
    "[A]: an open { brace\n  + [B]: b\n": "same",
    "[A]: see http://example.org/a\n  + b // c": "same",
    "[A]: a {x: 1}// c\n  + [B]: b\n": "same",
    "[A]: a\n\n, and so on\n": "same",
    "[A]: a {\n  x: 1\n}\n  + b {}\n  - c {x: {y: 1}}\n": "same",
    "(1) p\n-- a rule --\n(2) q\n--r--\n(3) \n": "same",
    "\ufeff[A]: a\n": "lenient",
    "[A]: a\r\r[B]: b\r": "lenient",
    "===\nmodel:\n  mode:strict\n===\n\n.A.\n": "lenient",
    "[constructor]: a\n": "lenient",
    "[A]: a [label](u\nrl)\n": "lenient",
    "[A]: a\n\n/* c */ \n[B]: b\n": "lenient",
    "[A]: a {\r\n  x: 1\r\n}\r\n": "misread",
    '[A]: a {x: "\u2028"}\n': "misread",
    f"{STRUCTURE}\n[S]\n  _ [U]\n": "misread",
    "[A]\n  - [B]\n  -> [A]\n": "misread",
    "[\nA]: a\n": "rejected",
    "[A]: a === b ===\n": "same",
    "[A]: === b ===\n": "rejected",
}


def test_small_cases():
    outcomes = compare(list(SMALL_CASES))
    assert {text: outcome.verdict for text, outcome in zip(SMALL_CASES, outcomes, strict=True)} == SMALL_CASES


def test_the_official_parser_sees_the_results():
    (model,) = parse_all([annotated("[A]: a {prior: 1e-9}\n  + [B]: b {strength: 3, observed: true}\n")])
    assert model["statements"]["A"]["data"] == [{"prior": 1e-9, "computed": {"belief": 3e-9}}]
    assert model["statements"]["B"]["data"][0]["computed"] == {"belief": 1, "sensitivity": 2e-9, "bayes_factor": 3}


def test_random_inputs():
    rng = random.Random(1)
    cases = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "tests" / "cases").glob("*.argdown"))]
    texts = [soup(rng) for _ in range(300)] + [mutated(case, rng, changes=1) for case in cases]
    outcomes = compare(texts)
    assert [(text, each) for text, each in zip(texts, outcomes, strict=True) if each.verdict not in SOUND] == []
    verdicts = Counter(each.verdict for each in outcomes)
    assert verdicts["same"] > 100
    assert verdicts["refused"] < len(cases)


@needs_shared
def test_corpus():
    paths = sorted((SHARED / "corpus" / "argdown").rglob("*.argdown"))
    outcomes = dict(zip(paths, compare([path.read_bytes().decode() for path in paths]), strict=True))
    unusual = {path.name: each for path, each in outcomes.items() if each.verdict not in ("same", "rejected")}
    assert {name: (each.verdict, type(each.detail)) for name, each in unusual.items()} == {
        "patterns.argdown": ("refused", MeaningError),  # two contradictories with a credence of 0.7 each
        "explore_llm_morality.argdown": ("refused", MeaningError),  # strength: "inductive"
    }


@needs_shared
def test_oddities():
    oddities = json.loads((SHARED / "formats" / "argdown-oddities.json").read_bytes())
    outcomes = dict(zip(oddities, compare([each["input"] for each in oddities.values()]), strict=True))
    assert {name: each.verdict for name, each in outcomes.items() if each.verdict not in ("same", "rejected")} == {
        "bom": "lenient",
        "bom_fm": "misread",
        "crlf_block": "misread",
        "crlf_flow_multi": "misread",
        "include_core": "refused",  # the file that it names does not exist
        "title_ctor": "lenient",
        "undercut_stale": "misread",
    }
