"""JSON Schemas of what authors write and of what argodds prints. Copies are kept in schemas/json."""

from typing import Any

from argodds_schemas.keys import Keys, Settings
from argodds_schemas.results import Analysis

NAMES = ("keys", "settings", "results")


def json_schema(name: str) -> dict[str, Any]:
    if name == "results":
        schema = Analysis.model_json_schema(mode="serialization")
    else:
        schema = (Keys if name == "keys" else Settings).model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
