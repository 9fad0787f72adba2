"""Choose a consistent set among scored spans."""

from collections.abc import Iterable
from typing import NamedTuple


class ScoredSpan(NamedTuple):
    """Words `start:end` of a text."""

    start: int
    end: int
    label: str
    score: float


def drop_crossing(spans: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Take spans by falling score, unless they cross or repeat one already taken."""
    furthest_end: dict[int, int] = {}
    earliest_start: dict[int, int] = {}
    kept: dict[tuple[int, int], ScoredSpan] = {}
    for span in sorted(spans, key=lambda span: (-span.score, span)):
        start, end = span.start, span.end
        if (start, end) in kept or any(
            furthest_end.get(inside, end) > end
            or earliest_start.get(inside, start) < start
            for inside in range(start + 1, end)
        ):
            continue
        kept[start, end] = span
        furthest_end[start] = max(end, furthest_end.get(start, end))
        earliest_start[end] = min(start, earliest_start.get(end, start))
    return list(kept.values())
