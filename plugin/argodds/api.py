"""The functions that `import argodds` offers. The command line is a thin layer on them."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from argodds import analysis as _analysis
from argodds_converters.documents import InputFile, Written
from argodds_converters.files import decode, read_bytes, write_text
from argodds_converters.formats import Format, MapModule, NetworkModule, choose_format, choose_output
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, WriteError
from argodds_schemas.results import Analysis
from argodds_schemas.revisions import RevisedMap

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

PathLike = str | os.PathLike[str]

DEFAULT_MEMORY = 4.0  # gigabytes


class Suppose(TypedDict, total=False):
    """The keyword arguments of every function that infers. They hold for one call, and the map is not changed."""

    thesis: str | None
    """The statement to measure results against."""
    observe: Mapping[str, str | bool]
    """Findings, which replace the map's own for those statements."""
    retract: Iterable[str]
    """Statements whose findings are left out."""
    set: Mapping[str, str | float]
    """Other values for numbers, by their ids."""
    without: Iterable[str]
    """Links to switch off, by their ids."""
    memory: float
    """The budget for exact inference, in gigabytes."""
    seed: int | None
    """For drawing uncertain numbers. Plain numbers need no draws, so it changes no result."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A run makes many small objects and few cycles. Visiting them again and again would take a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read(path: PathLike, *, format: str | None = None, include_root: PathLike | None = None) -> Map:
    """Read a map from a file. It may include files under its own folder, or else under `include_root`."""
    return loads(read_bytes(Path(path)), path=path, format=format, include_root=include_root)


@_collector_paused()
def loads(
    text: str | bytes, *, path: PathLike | None = None, format: str | None = None, include_root: PathLike | None = None
) -> Map:
    """Read a map from a file's content. A `path` names it in messages, and says where its includes are."""
    found, file = _input_file(text, path, format, include_root)
    if not found.is_network:
        module: MapModule = found.load()
        return module.read(file)
    from argodds.interop.restoring import to_map

    return to_map(found.load().read(file), found.name, file)


@_collector_paused()
def beliefs(argument_map: Map, **suppose: Unpack[Suppose]) -> dict[str, float]:
    """The belief in each statement, and nothing else."""
    return _analysis.beliefs(argument_map, *_changes(argument_map, suppose))


@_collector_paused()
def analyze(
    argument_map: Map, *, threshold: float = 0.5, numbers: bool = True, draws: int = 0, **suppose: Unpack[Suppose]
) -> Analysis:
    """Every result. `numbers=False` leaves out derivatives and flipping points, which annotating does not need.

    `draws` is the number of draws of uncertain numbers. Plain numbers need none, so every `interval` is None.
    """
    if not 0 < threshold < 1:
        raise ValueError("the threshold must lie between 0 and 1")
    return _analysis.analyze(argument_map, *_changes(argument_map, suppose), threshold, numbers)


def write(
    argument_map: Map, path: PathLike, *, analysis: Analysis | None = None, format: str | None = None
) -> tuple[Note, ...]:
    """Write a map in any format, with its results if they are given. Returns notes on what the file cannot hold."""
    written = render(argument_map, analysis=analysis, format=format, path=path)
    write_text(Path(path), written.text)
    return written.notes


@_collector_paused()
def render(
    argument_map: Map,
    *,
    analysis: Analysis | None = None,
    format: str | None = None,
    path: PathLike | None = None,
    memory: float = DEFAULT_MEMORY,
) -> Written:
    """What `write` would write, and its notes. With neither a format nor a path, the format is the map's own."""
    if analysis and analysis.statements.keys() != argument_map.statements.keys():
        raise WriteError("these results are of another map", fix="Pass the analysis of the map that is being written.")
    own = argument_map.source.format if argument_map.source else None
    file = None if path is None else Path(path)
    read_from: InputFile | None = getattr(argument_map.source, "file", None)
    target = choose_output(file, format, own, read_from.path if read_from else None)
    if isinstance(argument_map, RevisedMap) and own == target.family:
        from argodds.enrichment.saving import rewritten

        return rewritten(argument_map, analysis, target, file, memory)
    if target.name == own and not target.is_network:
        module: MapModule = target.load()
        return module.write(argument_map, analysis)
    from argodds.interop.writing import convert

    return convert(argument_map, analysis, target, file, memory)


def write_template(
    argument_map: Map, path: PathLike, *, thesis: str | None = None, memory: float = DEFAULT_MEMORY
) -> None:
    """Write a .csv or .xlsx sheet that asks for every number, most influential first. `enrich` takes it back."""
    from argodds.enrichment import template

    template.check_target(Path(path))
    template.write(argument_map, analyze(argument_map, thesis=thesis, memory=memory), Path(path))


def cases(argument_map: Map, **suppose: Unpack[Suppose]) -> str:
    """The findings as a Netica case file, for the network that the map is exported as."""
    from argodds.interop.exporting import export
    from argodds_converters.networks import netica

    return netica.cases(export(argument_map, None, *_changes(argument_map, suppose), "map"))


def strip(
    text: str | bytes, *, path: PathLike | None = None, format: str | None = None, include_root: PathLike | None = None
) -> str:
    """A file's content without the results that annotating added."""
    found, file = _input_file(text, path, format, include_root)
    module: MapModule | NetworkModule = found.load()
    return module.strip(file)


def to_pgmpy(argument_map: Map, **suppose: Unpack[Suppose]) -> "DiscreteBayesianNetwork":
    """The map as a pgmpy network with a node for each statement. Its findings are in `network.graph["findings"]`."""
    from argodds.interop import pgmpy_networks

    return pgmpy_networks.to_pgmpy(argument_map, *_changes(argument_map, suppose))


def from_pgmpy(network: "DiscreteBayesianNetwork") -> Map:
    """A pgmpy network as a map, with a statement for each node."""
    from argodds.interop import pgmpy_networks
    from argodds.interop.restoring import to_map

    return to_map(pgmpy_networks.from_pgmpy(network), None, None)


def verify(argument_map: Map, **suppose: Unpack[Suppose]) -> float:
    """The largest difference between our beliefs and those that pgmpy computes."""
    from argodds.interop import pgmpy_networks

    ours = beliefs(argument_map, **suppose)
    theirs = pgmpy_networks.beliefs(to_pgmpy(argument_map, **suppose), list(ours))
    return max((abs(ours[key] - theirs[key]) for key in ours), default=0.0)


def _input_file(
    content: str | bytes, path: PathLike | None, format: str | None, include_root: PathLike | None
) -> tuple[Format, InputFile]:
    file, root = (None if each is None else Path(each) for each in (path, include_root))
    name = str(file or "<input>")
    text = content if isinstance(content, str) else content.decode(errors="surrogateescape")
    found = choose_format(file, format, text)
    if isinstance(content, bytes) and not found.is_network:
        del text  # so that a large file is not held twice
        text = decode(content, name)
    return found, InputFile(text, name, file, root)


def _changes(argument_map: Map, suppose: Suppose) -> tuple[Changes, float]:
    if not isinstance(argument_map, Map):
        raise TypeError(f"expected a Map, as argodds.read() returns, but got {type(argument_map).__name__}")
    options: dict[str, Any] = dict(suppose)
    if unknown := options.keys() - Suppose.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    options.pop("seed", None)
    memory = options.pop("memory", DEFAULT_MEMORY)
    for name in options.keys() & {"retract", "without"}:
        options[name] = (options[name],) if isinstance(options[name], str) else tuple(options[name])
    return Changes(**options), memory
