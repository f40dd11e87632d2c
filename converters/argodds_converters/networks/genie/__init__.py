"""GeNIe's .xdsl files.

The model is in `smile/nodes`: an element for each node, named for its type, with its states, parents, table and
properties. Titles, comments and the picture are in `smile/extensions/genie`, where submodels only group the nodes.

Nodes of the types cpt, deterministic and noisymax are read as tables. Decision and utility nodes are left out with a
note. Equation, dynamic and all other nodes are refused. Only cpt nodes are written, since other readers drop the rest.

A file holds no live findings, so ours are a case, which the user must apply. GeNIe itself was not run.
"""

from argodds_converters.networks.genie.annotations import annotate, strip
from argodds_converters.networks.genie.reader import read
from argodds_converters.networks.genie.writer import write

__all__ = ["annotate", "read", "strip", "write"]
