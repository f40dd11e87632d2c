"""Numbers from people into a map.

subjects, defaults      what a number can be about, and how a row finds it
questions, template     a map to a sheet
grids, sheets           a sheet to answers
pooling, placing        answers to one value for each number
editing, saving         values into the map, and the map into its file
"""

from argodds.enrichment.answers import Answers
from argodds.enrichment.placing import apply, enrich
from argodds.enrichment.sheets import read_sheets

__all__ = ["Answers", "apply", "enrich", "read_sheets"]
