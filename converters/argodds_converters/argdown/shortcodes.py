"""Argdown's built-in shortcodes. Each is written between two dots or two colons: `.A.` or `:A:`."""

_NAMES = {
    "\N{FOR ALL}": "A",
    "\N{THERE EXISTS}": "E",
    "\N{MATHEMATICAL SANS-SERIF BOLD CAPITAL O}": "O",
    "\N{MATHEMATICAL SANS-SERIF BOLD CAPITAL P}": "P",
    "\N{RIGHTWARDS ARROW}": "->",
    "\N{LEFT RIGHT ARROW}": "<->",
    "\N{NOT SIGN}": "~",
    "\N{LOGICAL AND}": "^",
    "\N{LOGICAL OR}": "v",
    "\N{XOR}": "v_",
    "\N{WHITE DIAMOND}": "<>",
    "\N{WHITE MEDIUM SQUARE}": "[]",
    "😀": "happy",
    "☺": "smile smiley",
    "😆": "laugh lol",
    "🤣": "rofl",
    "😂": "joy",
    "❤": "heart",
    "❓": "? question",
    "😍": "love",
    "😉": "wink",
    "🤫": "shush",
    "😐": "meh",
    "🙄": "eye-roll",
    "😢": "sad",
    "😞": "disappointed",
    "😱": "scream",
    "👍": "+1 up",
    "👎": "-1 down",
    "🤔": "think",
    "⭐": "star",
    "✔": "y agree",
    "❌": "n disagree",
}

SHORTCODES = {
    f"{mark}{name}{mark}": symbol for symbol, names in _NAMES.items() for name in names.split() for mark in ".:"
} | {":smile:": "☺\N{VARIATION SELECTOR-16}"}
