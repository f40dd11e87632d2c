"""Keys and ids that are unique and short enough to type."""

_LONGEST_NAME = 40


class UniqueNames:
    """Hands out each name once. A repeat gets ' #2', then ' #3'."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, name: str) -> str:
        unique = name
        while unique in self._uses:
            self._uses[name] += 1
            unique = f"{name} #{self._uses[name]}"
        self._uses[unique] = 1
        return unique


def shortened(text: str) -> str:
    """A text as it is if it is short, or else its first few words."""
    if len(text) <= _LONGEST_NAME:
        return text
    return text[: _LONGEST_NAME - 8].rsplit(" ", 1)[0].rstrip(" ,.;:") + "..."
