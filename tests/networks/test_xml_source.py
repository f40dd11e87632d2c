"""What holds for both XML formats."""

import re

import numpy as np
import pytest

from argodds_converters.networks import genie, xmlbif
from argodds_converters.networks.xml_source import XmlSource
from argodds_schemas.problems import LimitError, ReadError, WriteError
from networks.xml_checks import as_file, assert_annotation_is_undone, awkward_example, changed, contents, example

both_formats = pytest.mark.parametrize("module", [genie, xmlbif])


@both_formats
def test_awkward_text_and_exact_numbers_come_back(module):
    for seed in range(150):
        network = awkward_example(seed)
        assert contents(module.read(as_file(module.write(network).text))) == contents(network), seed


@both_formats
def test_results_are_written_as_annotate_writes_them(module):
    for seed in range(30):
        network = bare = awkward_example(seed)
        for name in network.nodes:
            bare = changed(bare, name, results="")
        results = {name: node.results for name, node in network.nodes.items()}
        assert module.annotate(as_file(module.write(bare).text), results) == module.write(network).text
        assert module.strip(as_file(module.write(network).text)) == module.write(bare).text


@both_formats
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "").encode(),
        lambda text: f"\ufeff \r\n\t{text}".encode(),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("?>", "?><!-- <a> it's <!ENTITY --><?pi <b> ?>").encode(),
        lambda text: text.replace("café", "<![CDATA[café]]>").encode(),
        lambda text: text.replace("?>", "?><!DOCTYPE x [<!-- ' --><!ATTLIST x y CDATA '>'>]>").encode(),
    ],
)
def test_every_way_of_saving_reads_the_same_and_keeps_its_bytes(module, saved):
    network = changed(example(), "A", comment="café")
    file = as_file(saved(module.write(network).text))
    assert contents(module.read(file)) == contents(network)
    assert_annotation_is_undone(module, file)


@both_formats
def test_added_lines_end_as_the_others_do(module):
    file = as_file(module.write(example()).text.replace("\n", "\r\n"))
    annotated = module.annotate(file, {"A": "1"})
    assert annotated.count("\n") == annotated.count("\r\n") == file.text.count("\n") + 1


@both_formats
def test_utf16_is_read_but_not_patched(module):
    file = as_file(module.write(example()).text.replace("UTF-8", "UTF-16").encode("utf-16"))
    assert contents(module.read(file)) == contents(example())
    with pytest.raises(WriteError, match="UTF-8"):
        module.annotate(file, {"A": "1"})


@both_formats
@pytest.mark.parametrize("blank_lines", [0, 70_000])
def test_places_count_every_line(module, blank_lines):
    text = "\n\n" + module.write(example()).text.replace("?>", "?>" + "\n" * blank_lines)
    for node in module.read(as_file(text)).nodes.values():
        lines = text.split("\n")[node.place.line - 1 :]
        assert lines[0] == node.place.excerpt
        assert lines[0].strip() == f'<cpt id="{node.id}">' or lines[1].strip() == f"<NAME>{node.id}</NAME>"


@both_formats
def test_a_cut_off_file_names_the_line_and_the_node(module):
    text = module.write(example()).text
    text = text[: text.index(repr(example().nodes["C"].table[0, 0].item()))]
    with pytest.raises(ReadError, match=r"(?s)at or after 'C'.*cut off") as caught:
        module.read(as_file(text))
    assert caught.value.place.line == text.count("\n") + 1


@both_formats
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"table": np.array([[0.5, 0.25, 0.25]])}, "'A' has 3 entries, but needs 2"),
        ({"table": np.array([[0.5, 0.25]])}, "'A' adds up to 0.75"),
        ({"table": np.array([[np.nan, np.nan]])}, "'A' has an entry that is not a number"),
        ({"table": np.array([[1e308, 1e308]])}, "'A' has an entry that is not a number"),
        ({"parents": ("D",)}, "cycle"),
        ({"parents": ("Z",)}, "'A' has the unknown parent 'Z'"),
        ({"states": ()}, "'A' needs states"),
        ({"finding": "other"}, "'other' is not a state of 'A'"),
    ],
)
def test_a_bad_node_is_named_with_its_line_and_a_fix(module, changes, message):
    with pytest.raises(ReadError, match=re.escape(message)) as caught:
        module.read(as_file(module.write(changed(example(), "A", **changes)).text))
    assert caught.value.place.line > 3
    assert caught.value.fix


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE a [\n<!ENTITY x "y">]><a/>',
        '<!DOCTYPE a [\n<!ENTITY x "yy"><!ENTITY z "&x;&x;">]><a>&z;</a>',
        '<!DOCTYPE a [\n<!ENTITY % x SYSTEM "absent.dtd">%x;]><a/>',
        '<!DOCTYPE a SYSTEM "absent.dtd">\n<a>&x;</a>',
        '<!DOCTYPE a SYSTEM "absent.dtd">\n<a b="&x;"/>',
        "\n<a>&nbsp;</a>",
    ],
)
def test_entities_are_refused_with_their_line(text):
    with pytest.raises(ReadError, match=r"net:2:1: XML entities"):
        XmlSource(as_file(text))


def test_entities_are_refused_in_utf16():
    with pytest.raises(ReadError, match="XML entities"):
        XmlSource(as_file('<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>'.encode("utf-16")))


def test_an_outside_dtd_is_not_opened(tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a DTD")
    assert XmlSource(as_file(f'<!DOCTYPE a SYSTEM "{tmp_path}/broken.dtd"><a/>')).root.tag == "a"


def test_deep_nesting_is_past_a_limit():
    with pytest.raises(LimitError, match="nested too deeply"):
        XmlSource(as_file("<a>" * 100_000 + "</a>" * 100_000))


@pytest.mark.parametrize("separator", [" ", "  ", "\t", " \n\t"])
@pytest.mark.parametrize("odd", ["1", "1E-5", ".5", "+1", "1.", "5e-324"])
def test_long_tables_are_read_exactly(separator, odd):
    words = [*map(repr, (np.random.default_rng(0).random(500) ** 9).tolist()), odd]
    source = XmlSource(as_file(f"<a>{separator.join(words)}</a>"))
    assert source.numbers(source.root, "A").tolist() == [float(word) for word in words]


@pytest.mark.parametrize("odd", ["true", "false", "null", "NaN", '"1"', "[1]", "0,5", "9" * 400])
def test_long_tables_hold_only_numbers(odd):
    source = XmlSource(as_file(f"<a>{'0.5 ' * 500}{odd}</a>"))
    with pytest.raises(ReadError, match="'A' has an entry that is not a number"):
        source.numbers(source.root, "A")
