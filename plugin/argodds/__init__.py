"""Beliefs, Bayes factors and sensitivity for argument maps.

smith = argodds.read("smith.argdown")
argodds.beliefs(smith)["Guilty"]
argodds.write(smith, "smith.argdown", analysis=argodds.analyze(smith))
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from argodds.api import (
    analyze,
    beliefs,
    cases,
    from_pgmpy,
    loads,
    read,
    render,
    strip,
    to_pgmpy,
    verify,
    write,
    write_template,
)
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, LimitError, MeaningError, Note, ReadError, WriteError
from argodds_schemas.results import Analysis

if TYPE_CHECKING:
    from argodds.batching import batch
    from argodds.enrichment import apply, enrich, read_sheets

_IMPORTED_ON_USE = {"batch": "batching", "apply": "enrichment", "enrich": "enrichment", "read_sheets": "enrichment"}

__all__ = [
    "Analysis",
    "ArgoddsError",
    "LimitError",
    "Map",
    "MeaningError",
    "Note",
    "ReadError",
    "WriteError",
    "analyze",
    "apply",
    "batch",
    "beliefs",
    "cases",
    "enrich",
    "from_pgmpy",
    "loads",
    "read",
    "read_sheets",
    "render",
    "strip",
    "to_pgmpy",
    "verify",
    "write",
    "write_template",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'argodds' has no attribute '{name}'")
        return getattr(import_module(f"argodds.{_IMPORTED_ON_USE[name]}"), name)
