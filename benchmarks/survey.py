"""Count the networks of the corpus that argodds, pgmpy and pyAgrum each read, and convert ours to every format.

A peer reads a file if it loads it with all the nodes that we find, and gives our beliefs before findings to 1e-5.
"""

import logging
import warnings
from collections import Counter

import pyagrum
from pgmpy import readwrite

import argodds
from run import CORPUS, pyagrum_beliefs, row, table

FOLDERS = ("dne", "xdsl", "xmlbif", "bif", "net")
PGMPY_READERS = {"xdsl": "XDSLReader", "xmlbif": "XMLBIFReader", "bif": "BIFReader", "net": "NETReader"}
PYAGRUM_LOADERS = {"xdsl": "loadXDSL", "xmlbif": "loadBIFXML", "bif": "loadBIF", "net": "loadNET"}
MEMORY = 12  # gigabytes, for munin1


def agree(ours, theirs, tolerance):
    """By value alone, since conversions and pyAgrum may rename nodes."""
    pairs = zip(sorted(ours.values()), sorted(theirs.values()), strict=False)
    return len(ours) == len(theirs) and all(abs(one - other) <= tolerance for one, other in pairs)


def with_pgmpy(path, folder):
    model = getattr(readwrite, PGMPY_READERS[folder])(str(path)).get_model()
    return argodds.beliefs(argodds.from_pgmpy(model), memory=MEMORY)


def with_pyagrum(path, folder):
    network = pyagrum.BayesNet()
    getattr(network, PYAGRUM_LOADERS[folder])(str(path))
    return pyagrum_beliefs(network)


def survey(path, folder):
    try:
        network = argodds.read(path)
    except argodds.ArgoddsError as error:
        return [], f"{path.name}: {error.message}"
    beliefs, done = argodds.beliefs(network, memory=MEMORY), ["read"]
    texts = {format: argodds.render(network, format=format).text for format in ("argdown", *FOLDERS)}
    copies = (argodds.loads(text, format=format) for format, text in texts.items())
    done += ["converted"] * all(agree(beliefs, argodds.beliefs(copy, memory=MEMORY), 1e-9) for copy in copies)
    observed = [key for key, statement in network.statements.items() if statement.keys.observed is not None]
    before = argodds.beliefs(network, retract=observed, memory=MEMORY)
    for peer in (with_pgmpy, with_pyagrum):
        try:
            done += [peer] * agree(before, peer(path, folder), 1e-5)
        except Exception:  # whatever stops a peer, it has not read the file
            continue
    return done, None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    refusals = []
    table("Format", "Files", "argodds reads", "and converts to all six formats", "pgmpy reads", "pyAgrum reads")
    for folder in FOLDERS:
        results = [survey(path, folder) for path in sorted((CORPUS / folder).glob("*/*"))]
        counts = Counter(each for done, _ in results for each in done)
        row(folder, len(results), *(counts[each] for each in ("read", "converted", with_pgmpy, with_pyagrum)))
        refusals += [refusal for _, refusal in results if refusal]
    print("\nRefused:", *refusals, sep="\n- ")
