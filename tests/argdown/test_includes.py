import pytest

import argodds
from argdown.comparison import annotated
from argodds_schemas.problems import LimitError, ReadError


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return save


def test_includes_nest_and_are_relative_to_their_own_file(save):
    save("parts/b.argdown", "[B]: b\r\n  + [C]\r\n\r\n@include(c.argdown)")
    save("parts/c.argdown", "[C]: c {prior: 0.2}\n")
    statements = argodds.read(save("a.argdown", "[A]: a\n  + [B]\n\n@include(parts/b.argdown)\n")).statements
    assert {key: each.text for key, each in statements.items()} == {"A": "a", "B": "b", "C": "c"}
    assert statements["C"].keys.prior == 0.2


def test_annotating_leaves_the_included_file_and_its_text_alone(save):
    included = "secret words\n  + [B]: more secrets\n\n[C]: c\n  + [A]\n"
    part, text = save("b.argdown", included), "[A]: a\n\n@include(b.argdown)\n"
    path = save("a.argdown", text)
    argument_map = argodds.read(path)
    notes = argodds.write(argument_map, path, analysis=argodds.analyze(argument_map))
    output = path.read_text()
    assert part.read_text() == included
    assert "secret" not in output
    assert "[B] {computed: {belief" in output
    assert [note.place.file for note in notes] == [str(part)] * 2
    assert argodds.strip(output, path=path) == text
    assert annotated(output, path=path) == output


def test_results_in_an_included_file_are_ignored(save):
    save("b.argdown", annotated("[B]: b\n\n[C]: c { brace\n  + [D]\n").replace("  + [D]\n", ""))
    path = save("a.argdown", "[A]: a\n\n@include(b.argdown)\n")
    assert list(argodds.read(path).statements) == ["A", "B", "C"]
    assert argodds.strip(annotated(path.read_text(), path=path), path=path) == path.read_text()


def test_each_file_is_included_once(save):
    save("b.argdown", "b\n\n@include(a.argdown)\n")
    argument_map = argodds.read(save("a.argdown", "a\n\n@include(b.argdown)\n\n@include(./b.argdown)\n"))
    assert list(argument_map.statements) == ["a", "b"]
    assert [note.kind for note in argument_map.notes] == ["include", "include"]


@pytest.mark.parametrize(
    "line", ["// @include(b.ad)", "/* @include(b.ad) */", "<!--\n@include(b.ad)\n-->", "\\@include(b.ad)"]
)
def test_a_commented_include_is_skipped(line):
    assert [note.kind for note in argodds.loads(f"[A]: a\n\n{line}\n").notes] == ["misread"]


def test_an_error_names_the_included_file(save):
    part = save("b.argdown", "[B]: b\n- c\n")
    with pytest.raises(ReadError) as caught:
        argodds.read(save("a.argdown", "a\n\n@include(b.argdown)\n"))
    assert str(caught.value.place) == f"{part}:2:1"


@pytest.mark.parametrize(
    ("name", "message"),
    [("none.argdown", "cannot be read"), ("notes.txt", "only Argdown"), ("../b.argdown", "outside"), ("\0", "name")],
)
def test_bad_includes(save, name, message):
    save("b.argdown", "b\n")
    with pytest.raises(ReadError, match=message) as caught:
        argodds.read(save("maps/a.argdown", f"a\n\n@include({name})\n"))
    assert caught.value.place.line == 3


def test_include_root_allows_a_wider_folder(save, tmp_path):
    save("b.argdown", "b\n")
    path = save("maps/a.argdown", "@include(../b.argdown)\n")
    assert list(argodds.read(path, include_root=tmp_path).statements) == ["b"]


def test_a_link_out_of_the_folder_is_refused(save):
    path = save("maps/a.argdown", "@include(b.argdown)\n")
    path.with_name("b.argdown").symlink_to(save("b.argdown", "b\n"))
    with pytest.raises(ReadError, match="outside"):
        argodds.read(path)


def test_depth_limit(save):
    paths = [save(f"{n}.ad", f"@include({n + 1}.ad)") for n in range(102)]
    with pytest.raises(LimitError, match="100 levels"):
        argodds.read(paths[0])
