"""The official Argdown parser as a test oracle. Install it with `npm ci --prefix tests/official`."""

import json
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest

FOLDER = Path(__file__).parent

needs_official = pytest.mark.skipif(
    not (shutil.which("node") and (FOLDER / "node_modules").is_dir()), reason="run: npm ci --prefix tests/official"
)


def parse_all(texts: Iterable[str]) -> list[dict[str, Any]]:
    """What the official parser makes of each text, from one Node process. It does not follow @include.

    A rejected text gives {"error": message}. Any other gives:

        statements  {title: {text, tags, data}}, with the data of each occurrence
        arguments   {title: {text, tags, data, structure}}, with {title, rules, data} for each numbered line.
                    Rules and data are those of the inference above it. A premise has null for both.
        relations   [[[kind, title], type, [kind, title]], ...]. An inference's title is "Argument/N",
                    where N counts the numbered lines above it.
    """
    command = ["node", str(FOLDER / "parse.js")]
    done = subprocess.run(command, input=json.dumps(list(texts)).encode(), stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)
