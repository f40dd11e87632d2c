"""The Argument Interchange Format: AIFdb JSON, xAIF and OVA2, read and annotated in place.

    json_text -> graph -> arrows -> reader      text to Map
    block, records                              our numbers, and what a graph cannot say
    idle                                        notes on numbers that have no effect
    renumbering                                 the block follows nodes that have new ids
    writer, leftovers                           numbers and results into the text, and what other formats lose
    drawing, plain, aifdb, xaif                 new files, and one dialect as another

docs/aif.md describes the repairs and the stored data.
"""

from argodds_converters.aif.reader import read
from argodds_converters.aif.writer import reread, strip, write

__all__ = ["read", "reread", "strip", "write"]
