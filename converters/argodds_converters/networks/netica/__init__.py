"""Netica's text format, .dne, from version 1 to 6, and its case files.

Nature nodes are read from their tables of probabilities or of function values. Equations are not evaluated.
Time-delay links, inheritance, likelihood findings and undefined entries are refused. Results go at the end of a node's
comment, and our own data in user fields. The syntax comes from files that Netica wrote: Netica itself was not run.
"""

from argodds_converters.networks.netica.annotation import annotate, strip
from argodds_converters.networks.netica.reader import read
from argodds_converters.networks.netica.writer import cases, write

__all__ = ["annotate", "cases", "read", "strip", "write"]
