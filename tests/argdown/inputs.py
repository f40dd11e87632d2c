"""Seeded random Argdown: soups of tokens, and small mutations of good files."""

import random

_LINE_STARTS = [
    "", "", "", "  + ", "  + ", "  - ", "    + ", "    - ", "  _ ", "    <_ ", "  +> ", "  -> ", "  _> ", "  >< ",
    "\t<+ ", " <- ", "# ", "* ", "  * ", "1. ", "(1) ", "  ",
]  # fmt: skip
_TITLES = ["[A]: ", "[B]: ", "[C]: ", "<X>: ", "<Y>: ", "", "", "[a [b] c]: "]
_REFERENCES = ["[A]", "[B]", "[C]", "<X>", "<Y>", "[A] #t"]
_WORDS = [
    "a",
    "b c ",
    "a, ",
    "word.",
    "é😀",
    "*i* ",
    "**b** ",
    "_u_.",
    "#tag",
    "#(a b) ",
    "@[A] ",
    "[l](u)",
    ".A.",
    "\\_",
]
_DATA = [" {x: 1}", " {}", "{x: {y: 1}}", " { x: [1, 2] }", " {\n  x: 1\n  y: 2\n}", "\n  {x: 1,\n y: 2}", ' {x: "a"}']
_COMMENTS = [" // c", "/* c */", " <!-- c -->", " http://u.v", "\n// c", "\n/* c\n*/ "]
_NOISE = [
    *"{}[]<>()*_#@\\:.,-+/'\"= \t\n", "\n\n", "]:", ">:", "--", "===", "//", "/*", "*/", "<!--", "-->",
    "\xa0", "} ", "{ ",
]  # fmt: skip
_STEPS = ["----", "-----", "-- rule --", "--\nrule, other\n{x: 1}\n--", "-- {x: 1} --", "--r--", "----\n  _ u"]


def soup(rng: random.Random) -> str:
    blocks = ["===\nmodel:\n  mode: strict\n==="] * (rng.random() < 0.15)
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.25:
            lines = [f"(1) {_statement(rng)}", rng.choice(_STEPS), f"(2) {_statement(rng)}"]
            lines = [rng.choice(["<X>\n", "<Y>: y\n", "<Z>\n"])] * rng.randint(0, 1) + lines
        else:
            lines = [rng.choice(["", "", "", "", "# ", "* "]) + _element(rng)]
        starts = _LINE_STARTS if rng.random() < 0.1 else _LINE_STARTS[3:13]
        blocks.append("\n".join(lines + [rng.choice(starts) + _element(rng) for _ in range(rng.randint(0, 2))]))
    return mutated("\n\n".join(blocks), rng, changes=rng.choice([0, 0, 1, 1, 2]))


def mutated(text: str, rng: random.Random, changes: int = 2) -> str:
    """A text with a few pieces cut or added, and with any kind of line ending and end of file."""
    for _ in range(changes):
        at = rng.randint(0, len(text))
        added = rng.choice(rng.choice([_NOISE, _NOISE, _DATA, _COMMENTS, [""]]))
        text = text[:at] + added + text[at + rng.choice([0, 0, 1, 3]) :]
    text = text.rstrip("\n") + rng.choice(["", "\n", "\n", "\n\n"])
    return text.replace("\n", rng.choice(["\n", "\n", "\r\n"]))


def _statement(rng: random.Random) -> str:
    return _element(rng).replace("<X>", "[A]").replace("<Y>", "[B]")


def _element(rng: random.Random) -> str:
    if rng.random() < 0.3:
        line = rng.choice(_REFERENCES)
    else:
        line = rng.choice(_TITLES) + "".join(rng.choices(_WORDS, k=rng.randint(1, 2)))
    return line + rng.choice(_DATA) * (rng.random() < 0.25) + rng.choice(_COMMENTS) * (rng.random() < 0.15)
