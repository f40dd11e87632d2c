"""Searching ahead in a text without scanning any stretch of it twice."""


class Finder:
    """Remembers each answer, so that many openers with one distant closer, or none, cost linear time."""

    def __init__(self, text: str):
        self._text = text
        self._known: dict[str, tuple[int, int]] = {}

    def next(self, wanted: str, start: int) -> int:
        """Where `wanted` first stands from `start` on, or the length of the text if it does not."""
        searched_from, found = self._known.get(wanted, (0, -1))
        if not searched_from <= start <= found:
            found = self._text.find(wanted, start)
            if found < 0:
                found = len(self._text)
            self._known[wanted] = start, found
        return found
