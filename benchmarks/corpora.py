"""Time `argodds batch` on 2,256 maps from AIFdb beside arguebuf, in one run, and print Markdown tables.

python benchmarks/corpora.py [speed] [memory] [merged]
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from run import COMMAND, CORPUS, ms, row, table, whole_process

ARCHIVE = CORPUS / "aifdb-batch.tar.xz"
ROUNDS = 5
ARGUEBUF = """
import sys, pathlib, arguebuf
maps, output = map(pathlib.Path, sys.argv[1:])
aif = arguebuf.dump.Config(format=arguebuf.dump.Format.AIF)
for path in sorted(maps.rglob("*.json")):
    target = output / path.relative_to(maps)
    target.parent.mkdir(parents=True, exist_ok=True)
    arguebuf.dump.file(arguebuf.load.file(path), target, config=aif)
"""
SAMPLING = 0.02  # seconds


def count(folder):
    return sum(1 for _ in folder.rglob("*.json"))


def seconds(command, output, expected):
    shutil.rmtree(output, ignore_errors=True)
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    elapsed = time.perf_counter() - start
    assert count(output) == expected
    return elapsed


def speed(maps, scratch):
    """The commands take turns, each into an empty folder, and the best time of each counts."""
    output, files = scratch / "output", count(maps)
    commands = {
        "arguebuf loads and dumps, one core": [sys.executable, "-c", ARGUEBUF, maps, output],
        "`batch` annotates, one worker": [COMMAND, "batch", maps, "-o", output, "--jobs", "1"],
        "`batch` annotates, two workers": [COMMAND, "batch", maps, "-o", output, "--jobs", "2"],
    }
    rounds = [[seconds(command, output, files) for command in commands.values()] for _ in range(ROUNDS)]
    times = [min(each) for each in zip(*rounds, strict=True)]
    table(f"{files:,} maps, whole process", "Time", "Times as fast as arguebuf")
    for name, each in zip(commands, times, strict=True):
        row(name, ms(each), f"{times[0] / each:.2f}")
    again = whole_process(COMMAND, "batch", maps, "-o", output, "--jobs", "2", "--update")[0]
    row("`batch --update`, with nothing to do", ms(again), "")


def peaks(command):
    """The peak memory in MB of a process and of each of its children, as Linux reports them while they run."""
    found = {}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                lists = Path(f"/proc/{process.pid}/task").glob("*/children")
                for pid in [process.pid, *(pid for each in lists for pid in each.read_text().split())]:
                    found[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
            time.sleep(SAMPLING)
    assert process.returncode == 0
    return list(found.values())


def memory(maps, scratch):
    if sys.platform != "linux":
        print("Memory is measured only on Linux.")
        return
    table("Files, with a summary", "Peak of the main process", "Of the largest worker", "Sum of all peaks")
    for copies in (1, 10):
        many, output = scratch / "many", scratch / "output"
        for copy in range(copies):
            shutil.copytree(maps, many / str(copy), copy_function=os.link)
        shutil.rmtree(output, ignore_errors=True)
        main, *workers = peaks([COMMAND, "batch", many, "-o", output, "-j", "2", "--summary", scratch / "all.csv"])
        row(f"{count(output):,}", f"{main} MB", f"{max(workers)} MB", f"{main + sum(workers)} MB")
        shutil.rmtree(many)


def merged(maps, scratch):
    """Node ids are AIFdb's own, so a claim that several maps share becomes one."""
    nodes, edges, locutions = {}, {}, {}
    for path in sorted(maps.rglob("qt30/*.json")):
        each = json.loads(path.read_bytes())
        nodes |= {node["nodeID"]: node for node in each["nodes"]}
        edges |= {(edge["fromID"], edge["toID"]): edge for edge in each["edges"]}
        locutions |= {locution["nodeID"]: locution for locution in each["locutions"]}
    whole = {"nodes": [*nodes.values()], "edges": [*edges.values()], "locutions": [*locutions.values()]}
    path = scratch / "qt30.json"
    path.write_text(json.dumps(whole))
    elapsed, peak = whole_process(COMMAND, "annotate", path)
    table("One map", "Claims", "Size", "`argodds annotate`", "Peak memory")
    claims = sum(node["type"] == "I" for node in nodes.values())
    row("All of QT30", f"{claims:,}", f"{path.stat().st_size / 1e6:.0f} MB", ms(elapsed), f"{peak} MB")


if __name__ == "__main__":
    if not ARCHIVE.exists():
        sys.exit("The corpus is absent.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    sections = {section.__name__: section for section in (speed, memory, merged)}
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, arguebuf {version('arguebuf')}")
    with tempfile.TemporaryDirectory() as folder, tarfile.open(ARCHIVE) as archive:
        archive.extractall(Path(folder, "maps"), filter="data")
        for name in sys.argv[1:] or sections:
            sections[name](Path(folder, "maps"), Path(folder))
