"""Networks and checks that the tests of GeNIe's files and of XMLBIF have in common."""

import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from argodds_converters.documents import InputFile
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.problems import ArgoddsError

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
AWKWARD = [
    *("\\", "n", "\\n", "\n", "\n\n", "\r", "\t", " ", "\0", "\x1b", "\x85", "\xa0", "\u2028", "\uffff", "é", "😀"),
    *("=", "%", "%3D", "]]>", "<!--", "<!ENTITY", "&amp;", "&", '"', "'", "\\u005c", "u0000", "[argodds] ", "word"),
]


def as_file(content: str | bytes) -> InputFile:
    return InputFile(content if isinstance(content, str) else content.decode(errors="surrogateescape"), "net")


def corpus(folder: str) -> dict[str, InputFile]:
    """Real files, by their repository's owner and their name."""
    if not (CORPUS / folder).is_dir():
        pytest.skip("the corpus is absent")
    paths = sorted((CORPUS / folder).glob("*/*"))
    return {f"{path.parent.name.split('+')[0]}/{path.name}": as_file(path.read_bytes()) for path in paths}


def example() -> BeliefNetwork:
    """Asymmetric tables, and parents of different sizes that are not listed in the nodes' order."""
    generator, nodes = np.random.default_rng(1), {}
    for row, (name, size, parents) in enumerate([("A", 2, ""), ("B", 3, ""), ("C", 4, "BA"), ("D", 2, "ACB")]):
        table = generator.dirichlet(np.ones(size), int(np.prod([len(nodes[parent].states) for parent in parents])))
        states = tuple(f"s{number}" for number in range(size))
        nodes[name] = Node(name, states, tuple(parents), table, f"Node {name}", box=(101, 100 * row + 50, 161, 65))
    return BeliefNetwork("Demo", nodes, "A demo")


def changed(network: BeliefNetwork, name: str, **changes) -> BeliefNetwork:
    return replace(network, nodes={**network.nodes, name: replace(network.nodes[name], **changes)})


def awkward_example(seed: int) -> BeliefNetwork:
    generator, network = random.Random(seed), example()

    def text(only_ascii=False):
        pieces = [piece for piece in AWKWARD if piece.isascii() or not only_ascii]
        return "".join(generator.choices(pieces, k=generator.randint(1, 8)))

    for name, node in network.nodes.items():
        network = changed(
            network,
            name,
            title=text(),
            comment=generator.choice(["", text()]),
            state_titles=tuple(text() for _ in node.states),
            finding=generator.choice([None, *node.states]),
            results=generator.choice(["", re.sub("[\r\n]", " ", text(only_ascii=True))]),
            fields={"one": text(only_ascii=True), "empty": ""},
        )
    return replace(network, title=text(), comment=text(), fields={"map": text(only_ascii=True), "long": " x=" * 6666})


def contents(network: BeliefNetwork):
    """Everything that should come back from a file, in a form that compares exactly."""
    nodes = [vars(node) | {"table": node.table.tolist(), "place": None} for node in network.nodes.values()]
    return network.name, network.title, network.comment, network.fields, nodes


def example_beliefs(network: BeliefNetwork) -> dict[str, list[float]]:
    a, b, c, d = (node.table for node in network.nodes.values())
    joint = np.einsum("a,b,bac,acbd->abcd", a[0], b[0], c.reshape(3, 2, 4), d.reshape(2, 4, 3, 2))
    return {name: np.einsum(f"abcd->{name.lower()}", joint).tolist() for name in network.nodes}


def assert_pgmpy_beliefs(model, network: BeliefNetwork) -> None:
    from pgmpy.inference import VariableElimination

    for name, expected in example_beliefs(network).items():
        assert VariableElimination(model).query([name]).values.tolist() == pytest.approx(expected, abs=1e-9)


def compare_with_pgmpy(module, reader, files: dict[str, InputFile]) -> int:
    """Check our tables against each that pgmpy has, and count the files in which it has all of ours."""
    count = 0
    for label, file in files.items():
        try:
            theirs = {cpd.variable: cpd for cpd in reader(file).get_model().get_cpds()}
        except Exception:
            continue
        network = module.read(file)
        for name in theirs.keys() & network.nodes.keys():
            node, cpd = network.nodes[name], theirs[name]
            assert (node.parents, node.states) == (tuple(cpd.variables[1:]), tuple(cpd.state_names[name])), label
            table = cpd.get_values().T
            np.testing.assert_allclose(node.table, table / table.sum(axis=1, keepdims=True), atol=1e-12, err_msg=label)
        count += theirs.keys() >= network.nodes.keys()
    return count


def assert_annotation_is_undone(module, file: InputFile) -> None:
    names = module.read(file).nodes
    results = {name: f"belief = {number}% <&> \\n" for number, name in enumerate(names)}
    annotated = as_file(module.annotate(file, results))
    assert {name: node.results for name, node in module.read(annotated).nodes.items()} == results
    assert [node.comment for node in module.read(annotated).nodes.values()] == [node.comment for node in names.values()]
    assert module.annotate(annotated, results) == annotated.text
    assert module.annotate(as_file(module.annotate(file, dict.fromkeys(names, "old"))), results) == annotated.text
    assert as_file(module.strip(annotated)).content == file.content


def damaged(text: str, generator: random.Random) -> str:
    """The text cut off, or with a few of its tags, words or lines dropped, repeated or replaced."""
    if generator.random() < 0.1:
        return text[: generator.randrange(len(text))]
    pieces = re.split(generator.choice([r"(\n)", r"(?<=[> \"])([\w.]+)(?=[< \"])", r"(<[^>]*>)"]), text)
    for _ in range(generator.randint(1, 3)):
        other = generator.choice(pieces)
        odd = generator.choice(["nan", "-1", "1e999", "1e308", "9" * 400, "0", "<x/>", "<![CDATA[>]]>", *AWKWARD])
        pieces[generator.randrange(len(pieces))] = generator.choice(["", other, other * 2, odd])
    return "".join(pieces)


def assert_damage_is_reported(module, text: str, rounds: int) -> None:
    generator = random.Random(0)
    for _ in range(rounds):
        file = as_file(damaged(text, generator))
        try:
            network = module.read(file)
        except ArgoddsError as error:
            assert error.place or "no chance node" in str(error)  # noqa: PT017
            continue
        assert all(np.allclose(node.table.sum(axis=1), 1) for node in network.nodes.values())
        assert_annotation_is_undone(module, as_file(module.strip(file)))
