"""Why a map has no possible state."""

from bisect import bisect_left
from collections.abc import Callable, Collection

from argodds_schemas.maps import Map
from argodds_schemas.network import Network
from argodds_schemas.problems import MeaningError, listing


def explain_conflict(
    argument_map: Map, network: Network, is_possible: Callable[[Collection[int]], bool]
) -> MeaningError:
    """An error that names findings that cannot all hold, though any fewer of them could."""
    conflict: list[int] = []
    suspects = list(network.findings)
    while suspects and is_possible(conflict):
        # The shortest run of suspects that makes it impossible must end in a member of the conflict.
        last = bisect_left(range(len(suspects) - 1), True, key=lambda i: not is_possible(conflict + suspects[: i + 1]))
        conflict.insert(0, suspects[last])
        del suspects[last:]
    findings = [network.findings[variable] for variable in conflict]
    if not findings:
        certain = [n.statement for n in network.numbers if n.kind == "probability" and n.value in (0, 1)]
        certain += [table.statement for table in network.tables]
        statements = [argument_map.statements[key] for key in dict.fromkeys(certain)]
        message = "this map is impossible before any finding: its certainties contradict each other"
        fix = f"Replace a 0 or 1, or an absolute link, at {listing(each.name for each in statements) or 'its circle'}."
        return MeaningError(message, statements[0].place if statements else None, fix)
    names = listing((f"{argument_map.statements[each.statement].name}={each.state}" for each in findings), most=50)
    message = f"the findings {names} cannot all hold" if len(findings) > 1 else f"the finding {names} is impossible"
    fix = "Retract a finding, or weaken the absolute link, or the 0 or 1, that rules it out."
    places = [each.place or argument_map.statements[each.statement].place for each in findings]
    return MeaningError(message, places[0], fix, places[1:8])
