"""Between maps and plain Bayesian networks.

folding, flattening     a map to ordinary tables with the same beliefs
exporting               those to a network that another tool opens as a readable picture
importing               a network to a map of tables
carrying, differences   the map inside its own export, and what a colleague has changed since
restoring               that map again, with those changes
restating, supposing    any map, and what is supposed of it, in the terms that Argdown has
writing                 a map as the text of any format
pgmpy_networks          pgmpy's objects, both ways
"""
