"""What to suppose for one run, in place of what the map says."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Changes:
    thesis: str | None = None
    observe: Mapping[str, str | bool] = field(default_factory=dict)
    retract: tuple[str, ...] = ()
    set: Mapping[str, str | float] = field(default_factory=dict)
    without: tuple[str, ...] = ()
