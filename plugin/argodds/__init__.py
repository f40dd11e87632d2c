"""Beliefs, Bayes factors and sensitivity for argument maps.

smith = argodds.read("smith.argdown")
argodds.beliefs(smith)["Guilty"]
argodds.write(smith, "smith.argdown", analysis=argodds.analyze(smith))
"""

from argodds.api import analyze, beliefs, cases, from_pgmpy, loads, read, render, strip, to_pgmpy, verify, write
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, LimitError, MeaningError, Note, ReadError, WriteError
from argodds_schemas.results import Analysis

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
    "beliefs",
    "cases",
    "from_pgmpy",
    "loads",
    "read",
    "render",
    "strip",
    "to_pgmpy",
    "verify",
    "write",
]
