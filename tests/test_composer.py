"""Composed Argdown reads back as the map that it was made from, for us and for the official parser."""

import contextlib
import dataclasses
import itertools
import random
from functools import cache
from pathlib import Path

import pytest

import argodds
from argdown.comparison import official_shape, our_shape
from argodds_converters.argdown.composer import compose
from argodds_schemas.keys import LinkKeys, StatementKeys
from argodds_schemas.maps import Link, Map, Origin, Statement
from argodds_schemas.problems import ArgoddsError, WriteError
from argodds_schemas.tables import Table
from official import needs_official, parse_all

ROOT = Path(__file__).parent.parent
FOLDERS = {"cases": ROOT / "tests/cases", "corpus": ROOT.parent / "shared/corpus/argdown"}
NAMES = [
    "no",
    "null",
    "1e3",
    "017",
    "a, b",
    "<5",
    "x: y",
    "[0, 5)",
    "True",
    "~",
    "a,",
    "#1",
    "} x",
    "2020-01-02",
    "é😀",
]
PIECES = [
    *"[]{}<>()#_*\\:.,-+/'\"=@!?|&% \t", "  ", " ", " ", "a", "word", "//", "/*", "*/", "<!--", "-->", "===", "--",
    "@include(x.argdown)", ".v.", ":A:", ".->.", "(1)", "1.", "#tag", "#(a b)", "@[A]", "@<A>", "[l](u)", "]:", ">:",
    "><", "{prior: 0.3}", "http://u.v", "\x00", "\x1b", "\x1c", "\x85", "\xa0", "\u2028", "\ufeff", "😀",
]  # fmt: skip


@cache
def real_maps(folder: str) -> dict[str, Map]:
    if not FOLDERS[folder].is_dir():
        pytest.skip("the corpus is not here")
    maps = {}
    for path in sorted(FOLDERS[folder].rglob("*.a*")):
        with contextlib.suppress(ArgoddsError):
            maps[str(path.relative_to(FOLDERS[folder]))] = argodds.read(path)
    assert len(maps) > 30
    return maps


def meaning(argument_map):
    def unplaced(each):
        return each._replace(place=None, origins={key: origin.source for key, origin in each.origins.items()})

    links = {key: unplaced(link) for key, link in argument_map.links.items()}
    statements = list(map(unplaced, argument_map.statements.values()))
    return statements, links, argument_map.structures, argument_map.settings.defaults


def node(key, text="", given=(), states=None, rows=None, **keys):
    if rows or given:
        keys |= {"table": Table(rows or [(0.25, 0.75)] * 2 ** len(given)), "given": tuple(given) or None}
    keys = {name: value for name, value in (keys | {"states": states}).items() if value is not None}
    return Statement(key, key, text, StatementKeys.model_construct(**keys), dict.fromkeys(keys, Origin(None)))


def arcs(statements):
    pairs = [(parent, each.key) for each in statements for parent in each.keys.given or ()]
    return {f"{a}->{b}": Link(f"{a}->{b}", "support", (a,), b, LinkKeys(), {}, f"{a}->{b}") for a, b in pairs}


def network(*statements):
    return Map({each.key: each for each in statements}, arcs(statements))


@cache
def awkward_networks() -> list[Map]:
    rng = random.Random(1)

    def words():
        return "".join(rng.choices(PIECES, k=rng.randint(1, 7))).strip()

    def one():
        nodes = []
        for key in dict.fromkeys(rng.choice([words(), rng.choice(NAMES)]) for _ in range(5)):
            parents = [each.key for each in rng.sample(nodes, min(len(nodes), rng.randint(0, 2)))]
            states = rng.choice(NAMES), f"{words()}s"
            text = rng.choice([words(), words(), key, ""])
            rows = [(chance := rng.random(), 1 - chance) for _ in range(2 ** len(parents))]
            nodes.append(node(key, text, parents, states, rows, observed=rng.choice([None, *states])))
        loose = [node(text, text) for text in {words() for _ in range(3)} - {"", *(each.key for each in nodes)}]
        return network(*nodes, *sorted(loose))

    return [one() for _ in range(120)]


def assert_official_parser_agrees(texts):
    for text, model in zip(texts, parse_all(texts), strict=True):
        assert "error" not in model, text
        assert official_shape(model) == our_shape(argodds.loads(text)), text


@pytest.mark.parametrize("folder", FOLDERS)
def test_real_maps_come_back_whole(folder):
    for name, original in real_maps(folder).items():
        text, keys, notes = compose(dataclasses.replace(original, source=None))
        assert meaning(argodds.loads(text)) == meaning(original), name
        assert (list(keys), notes) == (list(keys.values()), ()), name


@pytest.mark.parametrize("folder", FOLDERS)
def test_results_are_the_same_and_fit_inline(folder):
    for name, original in real_maps(folder).items():
        try:
            beliefs = argodds.beliefs(original)
        except ArgoddsError:
            continue
        again = argodds.loads(compose(original).text)
        analysis = argodds.analyze(again, numbers=False)
        assert {key: each.belief for key, each in analysis.statements.items()} == pytest.approx(beliefs), name
        written = argodds.render(again, analysis=analysis)
        assert "<!-- argodds" not in written.text, name
        assert not written.notes, name


@needs_official
@pytest.mark.parametrize("folder", FOLDERS)
def test_the_official_parser_reads_real_maps_alike(folder):
    assert_official_parser_agrees([compose(each).text for each in real_maps(folder).values()])


def test_awkward_texts_titles_and_states_come_back():
    for original in awkward_networks():
        text, keys, notes = compose(original, title="=== {a} @include(b) ===")
        again = argodds.loads(text)
        assert len(again.statements) == len(original.statements), text
        for key, statement in original.statements.items():
            twin = again.statements[keys[key]]
            given = tuple(keys[name] for name in statement.keys.given or ()) or None
            assert (twin.text, twin.tags) == (statement.text, ()), text
            assert dict(twin.keys) == dict(statement.keys) | {"given": given}, text
            assert keys[key] == key or any(repr(key) in note.message for note in notes)
        ends = {(keys[link.premises[0]], keys[link.target]) for link in original.links.values()}
        assert {(link.premises[0], link.target) for link in again.links.values()} == ends
        assert "@include(" not in text


@needs_official
def test_the_official_parser_reads_awkward_texts_alike():
    assert_official_parser_agrees([compose(each, title="=== {a}").text for each in awkward_networks()])


@needs_official
def test_the_official_parser_reads_names_as_strings():
    rows = [(1.0, *[0.0] * (len(NAMES) - 1))]
    parents = [node(name, prior=0.5) for name in NAMES[:8]]
    text = compose(network(*parents, node("Child", given=NAMES[:8]), node("N", states=tuple(NAMES), rows=rows))).text
    statements = parse_all([text])[0]["statements"]
    assert statements["N"]["data"][0]["states"] == NAMES
    assert statements["Child"]["data"][0]["given"] == NAMES[:8]


AUTHORED = {
    "shared keys": "[A]: a {strength: strong}\n  +> [B]: b\n  -> [C]: c\n  +> [D]: d {strength: 2.5}\n",
    "shared keys on a reference": "[B]: b\n  + [A]: a\n\n[A] {holds: 0.5}\n",
    "sources": "[A]: a {prior: 0.1, source: one}\n  + [B]: b {strength: absolute, source: two}\n\n"
    "[A] {thesis: true, source: three}\n\n[B] {prior: 1e-21}\n",
    "sources of one link": "[A]: a\n  + [B]: b {strength: 3, source: one}\n\n[A]\n  + [B] {holds: 0.5, source: two}\n",
    "tags": "[A]: a #x and #(y z), not \\#w\n  + [B]: b\n\n[B] #late\n",
    "hidden tags": "===\nmodel:\n  removeTagsFromText: true\n===\n\n[A]: a #x\n  + untitled #y\n",
    "steps": "(1) p\n  - q\n(2) r\n-- Rule, a\\, b {uses: [1], holds: 0.9} --\n  _ u\n(3) s\n(4) t\n----\n(5) c\n",
    "defaults": "===\nmodel:\n  mode: strict\nargodds:\n  defaults:\n    as: evidence\n    tags:\n"
    '      "no":\n        strength: decisive\n===\n\n[A]: a\n  - b\n',
    "odd tags": "[A]: a #(b  c) #( d ) #(e.v.f) \\#g\\_h\\_ i.#j\n",
    "anonymous after an argument": "<X>: x\n\n# Heading\n\n(1) p\n----\n(2) c\n",
    "equal texts": "[A]: a\n  + same\n  - same\n  + [same]: other\n",
    "undercut after an inference": "(1) p\n----\n(2) [C]: c\n\n[C]\n  + [W]: w\n    _ [U]: u\n",
}  # fmt: skip


@pytest.mark.parametrize("name", AUTHORED)
def test_authored_constructs_come_back(name):
    original = argodds.loads(AUTHORED[name])
    assert meaning(argodds.loads(compose(original).text)) == meaning(original)


@needs_official
def test_the_official_parser_reads_authored_constructs_alike():
    assert_official_parser_agrees([compose(argodds.loads(text)).text for text in AUTHORED.values()])


@pytest.mark.parametrize("folder", FOLDERS)
def test_tables_may_replace_the_links_of_an_authored_map(folder):
    rng = random.Random(2)
    for name, original in real_maps(folder).items():
        statements, links = dict(original.statements), dict(original.links)
        plain = [key for key in statements if not key.startswith("<")]
        for key in rng.sample(plain, len(plain) // 3):
            replaced = [link for link in links.values() if link.target == key and not link.argument]
            given = dict.fromkeys(link.premises[0] for link in replaced[:3] if link.premises[0] != key)
            table = node(key, given=list(given))
            statements[key] = statements[key]._replace(keys=table.keys, origins=table.origins)
            links = {link.id: link for link in links.values() if link not in replaced} | arcs([table])
        text, keys, _ = compose(dataclasses.replace(original, statements=statements, links=links))
        again = argodds.loads(text)
        assert {key: each.text for key, each in again.statements.items()} == {
            keys[key]: each.text for key, each in statements.items()
        }, name
        assert {(link.type, link.premises, link.at_link or link.target) for link in again.links.values()} == {
            (link.type, tuple(map(keys.get, link.premises)), link.at_link or keys[link.target])
            for link in links.values()
        }, name


def test_a_network_reads_as_a_tree():
    rows = [(0.5, 0.5), (0.85, 0.15), (0.99, 0.01), (1e-06, 1.0)]
    alarm = network(
        node("Fire", "It burns (e.g. at 9:30).", prior=0.01),
        node("Battery", states=("low", "full"), rows=[(0.1, 0.9)]),
        node("Alarm", "It rings.", ["Fire", "Battery"], rows=rows, observed="true"),
    )
    assert compose(alarm, "Alarm").text.splitlines() == [
        "===",
        "title: Alarm",
        "===",
        "",
        "[Alarm]: It rings. {",
        "  observed: true",
        "  given: [Fire, Battery]",
        "  table:",
        "    - [0.5, 0.5]    # Fire, Battery = low",
        "    - [0.85, 0.15]  # Fire, Battery = full",
        "    - [0.99, 0.01]  # not Fire, Battery = low",
        "    - [1e-06, 1]    # not Fire, Battery = full",
        "}",
        "  + [Fire]: It burns (e.g. at 9:30). {prior: 0.01}",
        "  + [Battery] {states: [low, full], table: [[0.1, 0.9]]}",
    ]


def test_a_long_chain_stays_shallow():
    keys = [f"N{number}" for number in range(5000)]
    chain = network(node("N0", prior=0.5), *(node(key, "Text.", [before]) for before, key in itertools.pairwise(keys)))
    text = compose(chain).text
    assert max(len(line) - len(line.lstrip()) for line in text.splitlines()) == 16
    assert argodds.loads(text).links.keys() == chain.links.keys()


def test_open_brackets_in_the_names_of_rows_do_not_count_as_nesting():
    parents = [node(f"P{number}", states=("[0, 5)", "[5, 9)"), rows=[(0.5, 0.5)]) for number in range(8)]
    wide = network(*parents, node("Child", given=[each.key for each in parents]))
    assert len(argodds.loads(compose(wide).text).statements["Child"].keys.table) == 256


def test_a_table_too_large_for_the_official_parser_gets_a_note():
    parents = [node(f"P{number}", prior=0.5) for number in range(16)]
    child = node("Child", given=[each.key for each in parents], rows=[(1 / 3, 2 / 3)] * 2**16)
    assert [note.kind for note in compose(network(*parents, child)).notes] == ["misread"]


def test_what_no_file_can_hold_is_replaced():
    text, keys, notes = compose(network(node("a]\nb", "one\r\n\r\n+ two \ud800"), node("constructor", "c")))
    assert keys == {"a]\nb": "a) b", "constructor": "(constructor)"}
    assert argodds.loads(text.encode()).statements["a) b"].text == "one + two \ufffd"
    assert len(notes) == 3


def test_an_empty_map_is_refused():
    with pytest.raises(WriteError, match="no statements"):
        compose(Map({}, {}))
