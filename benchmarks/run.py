"""Time argodds beside its peers, in one run, and print Markdown tables.

    python benchmarks/run.py [debates] [process] [networks] [reading] [munin1]

Each time is the best of several, by the wall clock. Sections that need the corpus or Node say so when they skip.
"""

import gc
import os
import platform
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pyagrum

import argodds
from debates import as_argdown, as_pyagrum, debate, wide_claim

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT.parent / "shared" / "corpus"
OFFICIAL = ROOT / "tests" / "official" / "node_modules" / ".bin" / "argdown"
COMMAND = Path(sys.executable).with_name("argodds")


def best(function, seconds=1.5):
    times = []
    gc.collect()
    while sum(times) < seconds and len(times) < 200:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def pyagrum_beliefs(network, engine=pyagrum.ShaferShenoyInference, threads=1):
    inference = engine(network)
    inference.setNumberOfThreads(threads)
    inference.makeInference()
    return {network.variable(node).name(): inference.posterior(node)[0] for node in network.nodes()}


def against_pyagrum(argument_map, network, tolerance):
    """Our time, with compiling and planning, and that of pyAgrum's faster engine with the better number of threads."""
    ours, theirs = argodds.beliefs(argument_map), pyagrum_beliefs(network)
    assert max(abs(ours[key] - theirs[key]) for key in ours) < tolerance
    engines = (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)
    times = [best(lambda e=e, t=t: pyagrum_beliefs(network, e, t), 0.7) for e in engines for t in {1, os.cpu_count()}]
    return best(lambda: argodds.beliefs(argument_map)), min(times)


def table(*headers):
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):,g} ms"


def debates():
    table("Statements", "`beliefs`", "pyAgrum", "Times as fast", "Full `analyze`", "`analyze` / pyAgrum")
    for size in (30, 100, 1_000, 10_000):
        generated = debate(size, seed=size)
        argument_map = argodds.loads(as_argdown(generated))
        ours, theirs = against_pyagrum(argument_map, as_pyagrum(generated), 1e-9)
        full = best(lambda argument_map=argument_map: argodds.analyze(argument_map))
        row(f"{size:,}", ms(ours), ms(theirs), f"{theirs / ours:.1f}", ms(full), f"{full / theirs:.1f}")


def whole_process(*command):
    """The best time, and the peak memory in MB. A small process starts it, since a child inherits its parent's peak."""
    measure = (
        "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", measure, *command]))
    seconds = best(lambda: subprocess.run(command, capture_output=True, check=True), 5)
    return seconds, round(peak / (2**20 if sys.platform == "darwin" else 2**10))


def process():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    table("Whole process", "`argodds annotate`", "Peak memory", "`argdown json`", "Times as fast")
    with tempfile.TemporaryDirectory() as folder:
        maps = {"10,000 statements": debate(10_000), "200 reasons for one claim": wide_claim(200)}
        files = {name: Path(folder, f"{index}.argdown") for index, name in enumerate(maps)}
        for name, generated in maps.items():
            files[name].write_text(as_argdown(generated))
        assert argodds.analyze(argodds.read(files["200 reasons for one claim"]), numbers=False).exact
        real = {path.name: path for path in CORPUS.glob("argdown/*/legalisation-softdrugs.argdown")}
        for name, path in (real | files).items():
            ours, memory = whole_process(COMMAND, "annotate", path)
            theirs = whole_process(OFFICIAL, "json", path, "--stdout")[0] if OFFICIAL.exists() else None
            row(name, ms(ours), f"{memory} MB", *((ms(theirs), f"{theirs / ours:.1f}") if theirs else ("no Node", "")))
    imports, memory = whole_process(sys.executable, "-c", "import numpy, click, yaml; from pydantic import BaseModel")
    row("Importing NumPy, pydantic, click and YAML", ms(imports), f"{memory} MB", "", "")


def networks(largest=False):
    table("Network", "Nodes", "`beliefs`", "pyAgrum", "Times as fast")
    paths = sorted(CORPUS.glob("bif/pgmpy*/*.bif"))
    for path in (path for path in paths if (path.stem == "munin1") == largest):
        argument_map = argodds.read(path)
        with tempfile.TemporaryDirectory() as folder:
            try:
                network = pyagrum.loadBN(str(path))
            except Exception:  # it cannot parse this file, so it gets ours, with ids that it takes
                argodds.write(argument_map, Path(folder, "network.bifxml"))
                network = pyagrum.loadBN(str(Path(folder, "network.bifxml")))
        ours, theirs = against_pyagrum(argument_map, network, 1e-5)  # pyAgrum reads tables in single precision
        row(path.stem, len(argument_map.statements), ms(ours), ms(theirs), f"{theirs / ours:.1f}")
    if not paths:
        print("The corpus is absent.")


def munin1():
    """Not part of a usual run, since it takes pyAgrum minutes."""
    networks(largest=True)


def reading():
    warnings.simplefilter("ignore", FutureWarning)
    from pgmpy.readwrite import XDSLReader, XMLBIFReader

    table("File", "Size", "`argodds.read`", "pgmpy", "Times as fast")
    maps = {f"{size:,} nodes": argodds.loads(as_argdown(debate(size))) for size in (1_000, 10_000)}
    maps |= {path.stem: argodds.read(path) for path in CORPUS.glob("bif/*/barley.bif")}
    with tempfile.TemporaryDirectory() as folder:
        for name, argument_map in maps.items():
            plain = argodds.from_pgmpy(argodds.to_pgmpy(argument_map))  # a network that carries no map
            for suffix, reader in ((".xmlbif", XMLBIFReader), (".xdsl", XDSLReader)):
                path = Path(folder, "network").with_suffix(suffix)
                argodds.write(plain, path)
                ours = best(lambda path=path: argodds.read(path))
                theirs = best(lambda path=path, reader=reader: reader(str(path)).get_model())
                size = f"{path.stat().st_size / 1e6:.1f} MB"
                row(f"{name}, {suffix}", size, ms(ours), ms(theirs), f"{theirs / ours:.1f}")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (debates, process, networks, reading, munin1)}
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}, "
        f"pyAgrum {pyagrum.__version__}"
    )
    for name in sys.argv[1:] or list(sections)[:-1]:
        sections[name]()
