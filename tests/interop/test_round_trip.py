"""A map comes back from its export, and a colleague's changes win."""

import contextlib
import itertools
from dataclasses import replace

import numpy as np
import pytest

import argodds
from argodds.interop.importing import as_map
from argodds_converters.networks import netica
from argodds_schemas.belief_networks import Node
from locations import CASES, SUPPORTED_CASES
from meaning.random_maps import random_sketch
from meaning.sketches import argdown

FORMATS = ["dne", "xdsl", "xmlbif", "bif", "net"]


def meaning(argument_map):
    statements = [(each.key, each.text, each.keys.prior, each.keys.table) for each in argument_map.statements.values()]
    links = [(each.id, each.type, each.premises, each.target, dict(each.keys)) for each in argument_map.links.values()]
    return statements, links, argument_map.structures


def network_of(name):
    return argodds.loads(argodds.render(argodds.read(CASES / f"{name}.argdown"), format="dne").text).source.network


def reopened(network, **nodes):
    """The map behind a network with nodes replaced, added, or removed by None. It must have the same beliefs."""
    edited = replace(network, nodes={key: node for key, node in {**network.nodes, **nodes}.items() if node})
    argument_map = argodds.loads(netica.write(edited).text)
    theirs = argodds.beliefs(as_map(edited))
    for each in (argument_map, argodds.loads(argodds.render(argument_map, format="argdown").text)):
        ours = argodds.beliefs(each)
        assert ours == pytest.approx({key: theirs[argument_map.source.node_ids[key]] for key in ours}, abs=1e-9)
    return argument_map


def changes(argument_map):
    return [note.message for note in argument_map.notes if note.kind == "changed"]


@pytest.mark.parametrize("path", SUPPORTED_CASES, ids=lambda path: path.stem)
def test_the_map_comes_back(path):
    original = argodds.read(path)
    for format in FORMATS:
        back = argodds.loads(argodds.render(original, format=format).text)
        again = argodds.loads(argodds.render(back, format="argdown").text)
        assert meaning(back) == meaning(again) == meaning(original)
        assert argodds.beliefs(again) == argodds.beliefs(original)
        assert not changes(back)


def test_neticas_rounding_is_no_change():
    network = network_of("earned")
    rounded = {
        key: replace(node, table=np.vectorize(lambda value: float(f"{np.float32(value):.7g}"))(node.table))
        for key, node in network.nodes.items()
    }
    back = argodds.loads(netica.write(replace(network, nodes=rounded)).text)
    assert meaning(back) == meaning(argodds.read(CASES / "earned.argdown"))


def test_a_changed_prior_keeps_every_link():
    network = network_of("two-step")
    back = reopened(network, Locked=replace(network.nodes["Locked"], table=np.array([[0.25, 0.75]])))
    assert back.statements["Locked"].keys.prior == 0.25
    assert meaning(back)[1:] == meaning(argodds.read(CASES / "two-step.argdown"))[1:]
    assert changes(back) == ["'Locked' has other numbers, so the map takes its table."]


def test_a_changed_table_replaces_only_its_own_link():
    network = network_of("smith")
    back = reopened(network, Witness=replace(network.nodes["Witness"], table=np.array([[0.7, 0.3], [0.2, 0.8]])))
    assert back.statements["Witness"].keys.given == ("Blue car",)
    assert set(back.links) == {"Assault->Guilty", "Blue car->Guilty", "Blue car->Witness"}
    assert back.links["Blue car->Guilty"].keys.likelihood == (0.85, 0.15)


def test_changed_findings_titles_and_ids():
    network = network_of("smith")
    witness = replace(network.nodes["Witness"], id="Neighbor", finding=None, title="Witness: She is unsure.")
    back = reopened(
        network, Witness=None, Neighbor=witness, Blue_car=replace(network.nodes["Blue_car"], finding="false")
    )
    assert changes(back) == [
        "'Blue car' has the finding 'false'.",
        "'Witness' has a new title.",
        "'Witness' has no finding any more.",
    ]
    assert back.statements["Witness"].text == "She is unsure."
    assert back.links["Witness->Blue car"].keys.likelihood == (0.8, 0.1)


def test_added_pasted_and_removed_nodes():
    network = network_of("smith")
    alibi = Node(
        "Alibi", ("yes", "no"), ("Guilty",), np.array([[0.1, 0.9], [0.6, 0.4]]), finding="yes", box=(0, 0, 9, 9)
    )
    back = reopened(network, Alibi=alibi, Witness2=replace(network.nodes["Witness"], id="Witness2"))
    assert {"Alibi", "Witness2", "Witness"} < set(back.statements)
    assert back.links["Guilty->Alibi"].type == "attack"
    back = reopened(network, Witness=None)
    assert (list(back.statements), changes(back)) == (
        ["Guilty", "Assault", "Blue car"],
        ["nodes were removed: 'Witness'."],
    )


@pytest.mark.parametrize("path", SUPPORTED_CASES, ids=lambda path: path.stem)
def test_any_change_of_any_node_wins(path):
    network, random = network_of(path.stem), np.random.default_rng(0)
    for key, node in network.nodes.items():
        table = random.dirichlet(np.ones(len(node.states)), len(node.table))
        assert changes(reopened(network, **{key: replace(node, table=table)}))
        if len(network.nodes) > 1 and not any(key in other.parents for other in network.nodes.values()):
            assert changes(reopened(network, **{key: None}))


def test_a_damaged_map_leaves_the_tables():
    network = network_of("smith")
    back = reopened(replace(network, fields={"map_1": network.fields["map_1"][:-9]}))
    assert "damaged" in changes(back)[0]


def test_a_carried_map_reads_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.argdown").write_text("[Secret]: s\n")
    stored = '{"version":1,"argdown":"@include(private.argdown)","nodes":[]}'
    assert "damaged" in changes(reopened(replace(network_of("smith"), fields={"map_1": stored})))[0]


def test_a_newer_version_is_refused():
    network = replace(network_of("smith"), fields={"map_1": '{"version":2}'})
    with pytest.raises(argodds.ReadError, match="newer argodds"):
        argodds.loads(netica.write(network).text)


def network_from(text):
    return argodds.loads(argodds.render(argodds.loads(text), format="dne").text).source.network


@pytest.mark.parametrize("seed", range(40))
def test_changes_win_on_random_maps(seed):
    network, random = network_from(possible_map(seed)), np.random.default_rng(seed)
    node = list(network.nodes.values())[random.integers(len(network.nodes))]
    reopened(network, **{node.id: replace(node, table=random.dirichlet(np.ones(len(node.states)), len(node.table)))})
    child = Node("Added", ("yes", "no"), (node.id,), random.dirichlet([1, 1], len(node.states)), box=(0, 0, 9, 9))
    reopened(network, Added=child)


def possible_map(seed):
    for attempt in itertools.count(100 * seed):
        with contextlib.suppress(argodds.MeaningError):
            argodds.beliefs(argodds.loads(text := argdown(random_sketch(attempt))))
            break
    return text


def test_another_order_of_parents_is_no_change():
    network = network_from("[G]\n  + [B] {strength: 8}\n  - [C]\n")
    table = network.nodes["G"].table.reshape(2, 2, 2).transpose(1, 0, 2).reshape(4, 2)
    assert not changes(reopened(network, G=replace(network.nodes["G"], parents=("C", "B"), table=table)))


def test_a_new_comment_is_quoted_and_renamed_states_keep_the_others():
    network = network_from("<A>\n\n(1) [P] {states: [very dry, wet]}\n----\n(2) [C]\n")
    premise = replace(network.nodes["P"], states=("very_dry", "soaked"), comment="It rained.", state_titles=())
    back = reopened(network, P=premise, A=replace(network.nodes["A"], states=("yes", "no")))
    assert (back.statements["P"].states, back.statements["<A>"].states) == (("very dry", "soaked"), ("true", "false"))
    assert any('"It rained."' in change for change in changes(back))


def test_a_carried_map_that_does_not_fit_its_nodes_is_damaged():
    network = network_of("smith")
    back = reopened(replace(network, fields={"map_1": network.fields["map_1"].replace("[Witness]", "[Other]")}))
    assert "damaged" in changes(back)[0]


def test_what_a_conversion_leaves_behind_is_named():
    text = '[A]: See [it](https://x.org/a), **not** that. {source: "Smith", memo: 1} // why\n'
    written = argodds.render(argodds.loads(text + "  + b {holds: 1, source: Lee, 2021}\n"), format="xdsl")
    assert written.notes[0].message == (
        "a conversion leaves behind comments; emphasis; the addresses 'https://x.org/a'; the keys 'memo'; "
        "the sources of lines with no numbers, 'Smith'."
    )
    assert "Source: Lee, 2021" in written.text
