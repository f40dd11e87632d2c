"""Debian's Weka, as an independent reader of XMLBIF."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import pytest

JAR = Path("/usr/share/java/weka.jar")


def weka_beliefs(paths: Sequence[Path]) -> list[dict[str, dict[str, float]]]:
    """For each file, the beliefs with nothing entered, by node and state. Skips the test if Weka is absent."""
    if not JAR.exists() or not shutil.which("java"):
        pytest.skip("Weka is not installed")
    command = ["java", "-cp", JAR, Path(__file__).with_name("Beliefs.java"), *paths]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    beliefs: list[dict[str, dict[str, float]]] = [{} for _ in paths]
    for line in run.stdout.splitlines():
        if line.startswith("belief\t"):
            _, file, node, state, belief = line.split("\t")
            beliefs[int(file)].setdefault(node, {})[state] = float(belief)
    return beliefs
