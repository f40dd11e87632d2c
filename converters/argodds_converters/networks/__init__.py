"""Files of Bayesian networks. Each format is a module with the same four functions:

read(file) -> BeliefNetwork
write(network) -> Written              a new file; ids and states are legal in every format by then
annotate(file, results) -> str         the same file with a line of results on each node, by its id
strip(file) -> str                     the same file without them
"""
