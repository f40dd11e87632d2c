"""Texts, titles and data, spelled so that Argdown reads them back as they are."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from pydantic import BaseModel

from argodds_converters.argdown.shortcodes import SHORTCODES
from argodds_converters.names import shortened
from argodds_schemas.keys import Settings
from argodds_schemas.maps import TRUE_FALSE, Origin, Statement
from argodds_schemas.numbers import STRENGTH_WORDS

Data = dict[str, Any]
LONGEST_BLOCK = 2_000_000  # characters. Soon after, the official lexer overflows its stack.
NO_TEXT = "\N{NO-BREAK SPACE}"  # stands where Argdown wants a text and there is none

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LINE_BREAKS = re.compile(r"[\r\n]+")
_BARE_TAG = r"[A-z0-9\u00a0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef-]++"
_NOT_IN_TAG = re.compile(r"[)\r\n\ud800-\udfff]|(?<=@include)\(|^$")
_MARKS = r"[\\\[<{\t]|[*_#](?! |$)|/(?=[/*])|=(?===)|(?<=@include)\("
_IN_TEXT = re.compile(
    r"(?P<mention>@\[[\w ,'?!-]+\]|@<[\w ,'?!-]+>)"
    rf"|(?<![^ (])#(?:\((?P<long>[^()\\\t]{{1,200}}+)\)|(?P<short>{_BARE_TAG}))(?=[.:,;!?)]?(?: |$))"
    rf"|{_MARKS}|^(?:[-+*_#,}}'\ufeff]|>(?=<)|\((?=\d+\)))"
)
_IN_RULE = re.compile(rf"{_MARKS}|,|-(?=-)")
_LIST_NUMBER = re.compile(r"^(\d+)\.(?=\s|$)")
_WORD = re.compile(r"((?:\\.|[^ ])+)( *)", re.DOTALL)
_SHORTCODE = re.compile(r"\.\S+?\.|:\S+?:")
_DOT_OR_COLON = re.compile(r"(\\.)|[.:]")

# The official parser keeps titles in a JavaScript object, which has these names already.
_TAKEN = r"constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
_BAD_TITLE = re.compile(rf"^(?:{_TAKEN}|)$|[\r\n\u2028\u2029\ud800-\udfff]|@include\(|\{{(?![^{{}}:]*\}})")
_BAD_DEFINITION = {False: re.compile(r"\][:(]"), True: re.compile(r">:|^(?:[-+_]|!--)")}
_BAD_REFERENCE = {False: re.compile(r"^-|\]"), True: re.compile(">")}
_HARMLESS = str.maketrans("[]{}<>@", "()()() ")

_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off)$)[^\W\d_](?:[\w .'-]*[\w.])?", re.IGNORECASE)
_UNSAFE_IN_QUOTES = re.compile(r"[{}\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=[\]>]):|=(?===)|@(?=include)")
_UNSAFE_IN_COMMENT = re.compile(r"[\[{}]|(?<=@include)\(")
_FULL_WIDTH = 0xFEE0  # from an ASCII character to its wide twin, which no parser heeds
_MOST_INLINE_ROWS = 2
_MOST_INLINE_WIDTH = 60


def writable(text: str) -> str:
    """A text without the two things that no Argdown file can hold: line breaks and lone surrogates."""
    return _LINE_BREAKS.sub(" ", _SURROGATE.sub("\ufffd", text)).strip()


def escaped(text: str, tags: Sequence[str] = ()) -> tuple[str, Sequence[str]]:
    """A statement's text, and the rest of its tags. A tag stays live in the text if it comes in its turn."""
    live = 0

    def spell(match: re.Match[str]) -> str:
        nonlocal live
        name = match["long"] or match["short"]
        if (match["mention"] or name in tags[: live + 1]) and _WORD.sub(_word, match[0]) == match[0]:
            live += name in tags[live : live + 1]
            return match[0]
        return "\\" + match[0][0] + re.sub(f"{_MARKS}|_", r"\\\g<0>", match[0][1:])

    marked = _LIST_NUMBER.sub(r"\1\\.", _IN_TEXT.sub(spell, writable(text)))
    return _WORD.sub(_word, marked), tags[live:]


def rule(name: str) -> str:
    return _WORD.sub(_word, _IN_RULE.sub(r"\\\g<0>", writable(name))) or NO_TEXT


def tag(name: str) -> str:
    return f"#{name}" if re.fullmatch(_BARE_TAG, name) else f"#({_NOT_IN_TAG.sub(' ', name)})"


def _word(match: re.Match[str]) -> str:
    """Whatever stands between two dots or colons is one token, which may be a shortcode and which hides escapes."""
    word, spaces = match.groups()
    if "\\" in word or not word.isprintable() or any(code in SHORTCODES for code in _SHORTCODE.findall(word)):
        last = word.rfind("."), word.rfind(":")
        word = _DOT_OR_COLON.sub(lambda mark: mark[1] or "\\" * (mark.start() not in last) + mark[0], word)
    # After a mark or a tag, Argdown keeps only one space.
    return word + (spaces if len(spaces) < 2 or (word[-1].isalnum() and "#" not in word) else f" \\{spaces[1:]}")


def can_spell(title: str, is_argument: bool, is_referred_to: bool) -> bool:
    """Titles have no escapes, and a reference can hold less than a definition."""
    faults = [_BAD_TITLE, _BAD_DEFINITION[is_argument], *[_BAD_REFERENCE[is_argument]] * is_referred_to]
    return not any(fault.search(title) for fault in faults)


def respelled(title: str) -> str:
    """A title much like one that Argdown cannot spell."""
    near = shortened(" ".join(writable(title).translate(_HARMLESS).split()).lstrip("-+_! "))
    return near if can_spell(near, False, True) else f"({near})"


def by_source(keys: BaseModel, origins: Mapping[str, Origin]) -> dict[str | None, Data]:
    """The stated keys, grouped by their `source`, since a line can name only one."""
    groups: dict[str | None, Data] = {}
    for name, field in type(keys).model_fields.items():
        key, value = field.alias or name, getattr(keys, name)
        if key in origins or value != field.default:
            groups.setdefault(origins[key].source if key in origins else None, {})[key] = value
    return groups


def block(data: Data, source: str | None, indent: str, parents: Sequence[Statement] = ()) -> str:
    """A data block with a space before it. `parents` name the rows of its table, if there is room."""
    entries = {key: _value(key, value) for key, value in data.items() if key != "table"}
    if source is not None:
        entries["source"] = yaml_string(source)
    lines = [f"{key}: {value}" for key, value in entries.items()]
    rows = [_list(map(_number, row)) for row in data.get("table", ())]
    if len(rows) < 2 or (len(rows) <= _MOST_INLINE_ROWS and sum(map(len, rows)) <= _MOST_INLINE_WIDTH):
        lines += [f"table: {_list(rows)}"] * ("table" in data)
        return f" {{{', '.join(lines)}}}" if lines else ""
    start = " {" + "".join(f"\n{indent}  {line}" for line in [*lines, "table:"])
    width = max(map(len, rows))
    names = map(", ".join, product(*map(_state_names, parents)))
    table = "".join(f"\n{indent}    - {row:{width}}  # {next(names, '')}" for row in rows)
    if len(table) > LONGEST_BLOCK:
        table = "".join(f"\n{indent}  - {row}" for row in rows)
    return f"{start}{table}\n{indent}}}"


def front_matter(title: str, model: Data, settings: Settings) -> list[str]:
    """The lines of the front matter and the blank one after it, or none if it has nothing to say."""
    ours = settings.model_dump(by_alias=True, exclude_defaults=True, warnings=False)
    parts = {"title": title, "model": model, "argodds": ours}
    lines = _mapping({key: value for key, value in parts.items() if value})
    return ["===", *lines, "===", ""] if lines else []


def _mapping(data: Data) -> list[str]:
    lines = []
    for key, value in data.items():
        if isinstance(value, dict) and value:
            lines += [f"{yaml_string(key)}:", *(f"  {line}" for line in _mapping(value))]
        else:
            lines.append(f"{yaml_string(key)}: {_value(key, value)}")
    return lines


def _state_names(parent: Statement) -> list[str]:
    name = parent.name
    names = [name, f"not {name}"] if parent.states == TRUE_FALSE else [f"{name} = {each}" for each in parent.states]
    shown = ("".join(each if each.isprintable() else " " for each in name) for name in names)
    return [_UNSAFE_IN_COMMENT.sub(lambda match: chr(ord(match[0]) + _FULL_WIDTH), name) for name in shown]


def _value(key: str, value: Any) -> str:
    if key == "observed" and isinstance(value, str):  # the reader takes one comma off the end of a finding
        return value if value in TRUE_FALSE else yaml_string(value + "," * value.endswith(","))
    if isinstance(value, str):
        return yaml_string(value)
    if isinstance(value, tuple | list):
        return _list(_value("", item) for item in value)
    if isinstance(value, bool | dict | None):
        return json.dumps(value)
    is_strength = key in ("strength", "inference", "rephrase")
    return STRENGTH_WORDS[value] if is_strength and value in STRENGTH_WORDS else _number(value)


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def yaml_string(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    quoted = json.dumps(_SURROGATE.sub("\ufffd", text), ensure_ascii=False)
    return _UNSAFE_IN_QUOTES.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)
