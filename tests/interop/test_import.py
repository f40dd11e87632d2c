"""Networks that never were maps."""

import numpy as np
import pytest
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

import argodds
from locations import CORPUS, needs_corpus
from official import needs_official, parse_all

FORMATS = ["argdown", "dne", "xdsl", "xmlbif", "bif", "net"]
REFUSED = {
    "BIFReader_file3.bif": "has 10 entries, but needs 12",
    "carpo.bif": "function 'max'",
    "carpo.bifxml": "adds up to 0",
    "dbn-test-2tbn.xbif": "adds up to 0.9",
    "OilWildcatterExtended.xml": "no chance node",
    "RS_Latch.xdsl": "dynamic nodes",
    **dict.fromkeys(["gauss.xdsl", *(f"Continuous_Test{n}.xdsl" for n in ("", 2, 3))], "equation nodes"),
}


@pytest.fixture
def model():
    model = DiscreteBayesianNetwork([("Weather", "Late bus"), ("Early start", "Late bus")])
    weather, start, late = ["dry", "rain", "snow"], ["yes", "no"], ["true", "false"]
    chances = np.array([0.1, 0.2, 0.05, 0.6, 0.3, 0.9])
    model.add_cpds(
        TabularCPD("Weather", 3, [[0.6], [0.3], [0.1]], state_names={"Weather": weather}),
        TabularCPD("Early start", 2, [[0.3], [0.7]], state_names={"Early start": start}),
        TabularCPD(
            "Late bus", 2, [chances, 1 - chances], ["Weather", "Early start"], [3, 2],
            {"Weather": weather, "Early start": start, "Late bus": late},
        ),
    )  # fmt: skip
    return model


def test_from_pgmpy_and_back(model):
    argument_map = argodds.from_pgmpy(model)
    expected = VariableElimination(model).query(["Weather"], {"Late bus": "true"}, show_progress=False).values
    analysis = argodds.analyze(argument_map, observe={"Late bus": True})
    assert list(analysis.statements["Weather"].states.values()) == pytest.approx(expected)
    assert argodds.to_pgmpy(argument_map).get_cpds("Late bus") == model.get_cpds("Late bus")


def test_a_pgmpy_node_without_a_table_is_named(model):
    model.add_node("Strike")
    with pytest.raises(argodds.ReadError, match="'Strike' has no TabularCPD"):
        argodds.from_pgmpy(model)


def test_arcs_support_or_attack_by_their_influence(model):
    model.get_cpds("Late bus").values[:] = model.get_cpds("Late bus").values[:, ::-1].copy()
    links = argodds.loads(argodds.render(argodds.from_pgmpy(model), format="argdown").text).links
    assert {key: link.type for key, link in links.items()} == {
        "Weather->Late bus": "support",
        "Early start->Late bus": "attack",
    }


def test_the_order_of_no_and_yes_does_not_turn_an_arc():
    model = DiscreteBayesianNetwork([("Smoke", "Cough")])
    names = {"Smoke": ["No", "Yes"], "Cough": ["present", "absent"]}
    model.add_cpds(
        TabularCPD("Smoke", 2, [[0.7], [0.3]], state_names=names),
        TabularCPD("Cough", 2, [[0.1, 0.6], [0.9, 0.4]], ["Smoke"], [2], names),
    )
    assert argodds.from_pgmpy(model).links["Smoke->Cough"].type == "support"


@pytest.mark.parametrize("format", FORMATS[1:])
def test_every_command_takes_a_network(run, tmp_path, model, format):
    path = tmp_path / f"bus.{format}"
    argodds.write(argodds.from_pgmpy(model), path)
    run("strip", path, "-i")
    plain = path.read_bytes()
    assert run("annotate", path, "-i", "--observe", "Weather=snow").exit_code == 0
    assert argodds.read(path).source.network.nodes["Late_bus"].results == "belief 0.72"
    assert "belief 0.30" in run("analyze", "-", input=plain).stdout
    assert "pgmpy agrees" in run("check", path, "--verify").stdout
    run("annotate", path, "-o", tmp_path / "bus.argdown")
    assert "belief: 0.30" in (tmp_path / "bus.argdown").read_text()
    assert run("strip", path).stdout_bytes == plain


def corpus_networks():
    """All but the largest, which take minutes to write in every format. The benchmark's survey has them too."""
    paths = (path for folder in FORMATS[1:] for path in sorted((CORPUS / folder).glob("*/*")))
    return [path for path in paths if path.stat().st_size < 60_000 or path.name in REFUSED]


@needs_corpus
def test_real_networks_convert_to_every_format():
    for path in corpus_networks():
        if path.name in REFUSED:
            with pytest.raises(argodds.ReadError, match=REFUSED[path.name]):
                argodds.read(path)
            continue
        network = argodds.read(path)
        analysis, expected = argodds.analyze(network, numbers=False), sorted(argodds.beliefs(network).values())
        for format in FORMATS:
            text = argodds.render(network, analysis=None if format == "argdown" else analysis, format=format).text
            beliefs = argodds.beliefs(argodds.loads(text, format=format))
            assert sorted(beliefs.values()) == pytest.approx(expected, abs=1e-12), (path, format)


@needs_corpus
@needs_official
def test_the_official_parser_reads_imported_networks():
    maps = [argodds.read(path) for path in corpus_networks() if path.name not in REFUSED]
    for argument_map, official in zip(
        maps, parse_all([argodds.render(each, format="argdown").text for each in maps]), strict=True
    ):
        assert (len(official["statements"]), len(official["relations"])) == (
            len(argument_map.statements),
            len(argument_map.links),
        )
