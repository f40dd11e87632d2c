"""A map's numbers and results into its own file, and the results out again. Only the block ever changes."""

import math
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from argodds_converters.aif.block import NAME, VERSION, Values, as_entry, as_json, find_block, values_of
from argodds_converters.aif.graph import Graph
from argodds_converters.aif.json_text import JsonFile, depth_limited, object_at
from argodds_converters.aif.reader import AifSource, read
from argodds_converters.aif.renumbering import checksums_for
from argodds_converters.documents import InputFile, Written
from argodds_converters.keys import OUR_KEYS, StatedKeys
from argodds_schemas.keys import Settings
from argodds_schemas.maps import Map
from argodds_schemas.problems import WriteError
from argodds_schemas.results import Analysis, rounded


@depth_limited()
def write(argument_map: Map, analysis: Analysis | None) -> Written:
    """The map's own file with its numbers and results, or else a new file of AIFdb JSON."""
    source = argument_map.source
    if not isinstance(source, AifSource) or not has_graph_of(source, argument_map):
        from argodds_converters.aif.drawing import as_aifdb

        return as_aifdb(argument_map, analysis)
    changes = _changed_numbers(argument_map, source)
    # Only new numbers bring the block's ids up to date, so that `strip` can undo annotating.
    root = source.root if changes or source.as_saved is source.file else JsonFile(source.as_saved).root()
    block, text = root.find(NAME), root.text
    if analysis:
        changes["computed"] = results(analysis, source.statement_ids, source.link_ids)
    if block is None:
        return Written(root.with_member(NAME, {"version": VERSION, **changes}, 2) if changes else text)
    for key, value in changes.items():
        inner = object_at(text, block.value_start)
        # Results that follow only a version are a block of our own, all of which `strip` removes.
        is_bare = key == "computed" and [each.key for each in inner.members] == ["version"]
        text = inner.with_member(key, value, 1, first=is_bare)
    return Written(text)


@depth_limited()
def strip(file: InputFile) -> str:
    json_file = JsonFile(file)
    root = Graph(json_file, []).root
    block = find_block(json_file, root)
    if not block or not (computed := block.find("computed")):
        return file.text
    if [each.key for each in block.members] == ["version", "computed"] and (whole := root.find(NAME)):
        return root.without(whole)
    return block.without(computed)


def reread(argument_map: Map, settings: Settings) -> Map:
    """The map as it is under other settings, with the keys that it has now. Rephrases come and go."""
    changed = replace(argument_map, settings=settings)
    source = argument_map.source
    if not isinstance(source, AifSource):
        return changed
    return read(source.file._replace(text=write(changed, None).text))


def has_graph_of(source: AifSource, argument_map: Map) -> bool:
    """Whether a map differs from its file in nothing but keys and settings."""
    old, new = source.as_read, argument_map
    return (old.statements is new.statements and old.links is new.links) or _shape(old) == _shape(new)


def entries(
    argument_map: Map, statement_ids: Mapping[str, str], link_ids: Mapping[str, str], rephrases: Container[str] = ()
) -> dict[str, Values]:
    """A map's keys, by the id that each stands under."""
    found = {statement_ids[key]: values_of(each.keys, each.origins) for key, each in argument_map.statements.items()}
    for key, parents in argument_map.table_parents().items():
        values = found[statement_ids[key]]
        values["given"] = tuple(statement_ids[parent] for parent in parents), values["given"][1]
    named = {each.name: statement_ids[key] for key, each in argument_map.statements.items()}
    shared: dict[str, Values] = {}
    for link in argument_map.links.values():
        values = values_of(link.keys, link.origins)
        if link.id in rephrases and "strength" not in link.origins:  # it has that from the defaults
            values.pop("strength", None)
        if values and link.owner != link.id and link.owner in named and shared.setdefault(link.owner, values) == values:
            found[named[link.owner]] |= values
        else:
            found[link_ids[link.id]] = values
    return {entry: values for entry, values in found.items() if values}


def results(analysis: Analysis, statement_ids: Mapping[str, str], link_ids: Mapping[str, str]) -> dict[str, object]:
    if analysis.statements.keys() != statement_ids.keys() or any(link.id not in link_ids for link in analysis.links):
        raise WriteError("these results are of another map", fix="Pass the analysis of the map that is being written.")
    computed: dict[str, object] = {}
    for key, statement in analysis.statements.items():
        own: dict[str, object] = {"belief": float(rounded(statement.belief))}
        if list(statement.states) != ["true", "false"]:
            own["states"] = {state: float(rounded(chance)) for state, chance in statement.states.items()}
        if statement.thesis != key and (sensitivity := statement.shown_sensitivity()):
            own["sensitivity"] = float(sensitivity)
        computed[statement_ids[key]] = own
    for link in analysis.links:
        if (factor := link.bayes_factor) is not None:
            written = "inf" if math.isinf(factor) else float(rounded(factor, certain_at_one=False))
            computed[link_ids[link.id]] = {"bayes_factor": written}
    return computed


def _shape(argument_map: Map) -> object:
    statements = [(each.key, each.text) for each in argument_map.statements.values()]
    links = [(each.id, each.type, each.premises, each.target) for each in argument_map.links.values()]
    return statements, links, argument_map.structures


def _changed_numbers(argument_map: Map, source: AifSource) -> dict[str, object]:
    """The members of the block that no longer say what the map does."""
    old, changes = source.as_read, dict[str, object]()
    if argument_map.settings is not old.settings:
        before, after = as_json(old.settings.defaults), as_json(argument_map.settings.defaults)
        if before != after:
            changes["defaults"] = _respelled(_stored(source, "defaults"), before, after)
    if argument_map.statements is old.statements and argument_map.links is old.links:
        return changes
    ids = source.statement_ids, source.link_ids, source.rephrases
    if (wanted := entries(argument_map, *ids)) != entries(old, *ids):
        written = _stored(source, "nodes")
        for entry in {**source.used, **wanted}:
            values = _values(source.idle.get(entry, {})) | wanted.get(entry, {})
            written[entry] = _rewritten(written.get(entry, {}), _values(source.used.get(entry, {})), values)
        changes["nodes"] = {entry: value for entry, value in written.items() if value}
        if not _stored(source, "map"):
            parents = [parent for values in wanted.values() for parent in values.get("given", ((), None))[0]]
            gone = {node: each for node, each in _stored(source, "checksums").items() if node in source.unused}
            changes["checksums"] = gone | checksums_for(Graph(JsonFile(source.file), []), [*wanted, *parents])
    return changes


def _stored(source: AifSource, name: str) -> dict[str, Any]:
    block = source.root.find(NAME)
    member = object_at(source.file.text, block.value_start).find(name) if block else None
    return (member and member.value) or {}


def _respelled(written: Any, old: Any, new: Any) -> Any:
    """New defaults, in which those that are the same keep their spelling."""
    if written is not None and old == new:
        return written
    if not all(isinstance(each, dict) for each in (written, old, new)):
        return new
    return {key: _respelled(written.get(key), old.get(key), value) for key, value in new.items()}


def _values(stated: StatedKeys) -> Values:
    return {key: (each.value, each.origin.source) for key, each in stated.items()}


def _rewritten(entry: Any, old: Values, new: Values) -> object:
    """An entry with new values. Those that are the same keep their spelling, and other tools' keys stay."""
    if old == new:
        return entry
    written = {key: value for line in (entry if isinstance(entry, list) else [entry]) for key, value in line.items()}
    same = {key for key in old.keys() & new.keys() if old[key][0] == new[key][0]}
    spelled = {key.lower(): value for key, value in written.items() if key.lower() in same}
    ours = (OUR_KEYS - {"role", "inference"}) | old.keys() | new.keys()
    return as_entry(new, spelled, {key: value for key, value in written.items() if key.lower() not in ours})
