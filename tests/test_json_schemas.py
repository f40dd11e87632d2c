import json

import jsonschema
import pytest

from argodds_schemas.json_schemas import NAMES
from locations import ROOT, SUPPORTED_CASES


def stored(name):
    return json.loads((ROOT / "schemas" / "json" / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_the_stored_schemas_are_current(run, name):
    assert stored(name) == json.loads(run("schema", name).stdout), f"run: argodds schema {name}"


def test_results_follow_their_schema(run):
    validator = jsonschema.Draft202012Validator(stored("results"))
    for path in SUPPORTED_CASES:
        results = json.loads(run("analyze", path, "--json").stdout)
        assert not list(validator.iter_errors(results)), path
    assert not validator.is_valid({**results, "links": [{"id": 1}]})


@pytest.mark.parametrize(
    ("name", "value", "is_valid"),
    [
        ("keys", {"prior": "1 in 20", "as": "cause", "likelihood": [0.3, "3%"], "color": "#ff0000"}, True),
        ("keys", {"given": ["A"], "table": [[0.1, 0.9], [0.5, 0.5]], "observed": True}, True),
        ("keys", {"prior": 85}, False),
        ("keys", {"likelihood": [0.3]}, False),
        ("settings", {"defaults": {"strength": "weak", "tags": {"expert": {"prior": 0.8}}}}, True),
        ("settings", {"default": {}}, False),
    ],
)
def test_what_authors_write(name, value, is_valid):
    assert jsonschema.Draft202012Validator(stored(name)).is_valid(value) == is_valid
