"""Where the tests' inputs are. Other people's files are not part of the project, so tests that need them may skip."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SAMPLES = ROOT / "samples"
CORPUS = ROOT.parent / "shared" / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of real files is absent")

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
SUPPORTED_CASES = sorted({CASES / case["file"] for case in EXPECTED if case["needs"] == "core"})


def corpus_beliefs():
    """The Argdown maps of the corpus that have reference beliefs, by path."""
    if not CORPUS.is_dir():
        return {}
    beliefs = json.loads((CORPUS / "beliefs.json").read_text(encoding="utf-8"))
    return {CORPUS / name: values for name, values in beliefs.items() if name.startswith("argdown/")}
