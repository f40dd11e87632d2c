"""What an Argdown file holds that its Map does not, and that a conversion therefore leaves behind."""

from argodds_converters.argdown.document import Document
from argodds_converters.argdown.lexer import Lexer
from argodds_converters.keys import OUR_KEYS
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.problems import Note, listing

_READ_TOO = frozenset({"computed", "uses", "from", "iscanonical", "argodds", "model"})


def left_behind(document: Document, argument_map: Map) -> tuple[Note, ...]:
    text = document.source.text
    addresses, emphasis, comments, end = [], False, False, 0
    for kind, start, next_end in Lexer(document.source).tokens():
        comments |= bool(text[end:start].strip()) and "<!-- argodds:" not in text[end:start]
        emphasis |= kind == "emphasis"
        if kind == "link":
            addresses.append(text[start:next_end].partition("](")[2].rstrip(" \t")[:-1])
        end = next_end
    blocks = [document.front_matter, *(document.block(each) for each in document.elements if each.data)]
    entries = [(str(key.value), str(value.value)) for block in blocks for key, value in block.items()]
    stating: list[Statement | Link] = [*argument_map.statements.values(), *argument_map.links.values()]
    kept = {origin.source.partition(",")[0] for each in stating for origin in each.origins.values() if origin.source}
    named = {
        "the addresses": addresses,
        "the keys": [key for key, _ in entries if key.lower() not in OUR_KEYS | _READ_TOO and not key[:1].isdigit()],
        "the sources of lines with no numbers,": [
            value for key, value in entries if key.lower() == "source" and value.partition(",")[0] not in kept
        ],
    }
    has = {"comments": comments, "emphasis": emphasis, "headings": any(e.kind == "heading" for e in document.elements)}
    things = [name for name, is_there in has.items() if is_there]
    things += [f"{what} {listing(dict.fromkeys(names))}" for what, names in named.items() if names]
    return (Note("not-carried", f"a conversion leaves behind {'; '.join(things)}."),) if things else ()
