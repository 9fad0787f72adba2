"""Choose a consistent set among scored spans."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

# The label of an outer span, and that of one inside it.
Nesting = tuple[str, str]


class ScoredSpan(NamedTuple):
    """Words `start:end` of a text."""

    start: int
    end: int
    label: str
    score: float


def drop_crossing(
    spans: Iterable[ScoredSpan], ruled_out: Container[Nesting] = ()
) -> list[ScoredSpan]:
    """Take spans by falling score, unless they clash with one already taken.

    Spans clash if they cross, have the same words, or nest as is `ruled_out`.
    """
    kept = []
    covering: defaultdict[int, list[ScoredSpan]] = defaultdict(list)
    for span in sorted(spans, key=lambda span: (-span.score, span)):
        words = range(span.start, span.end)
        if all(_fit(span, other, ruled_out) for w in words for other in covering[w]):
            kept.append(span)
            for word in words:
                covering[word].append(span)
    return kept


def _fit(a: ScoredSpan, b: ScoredSpan, ruled_out: Container[Nesting]) -> bool:
    outer, inner = (a, b) if a.end - a.start > b.end - b.start else (b, a)
    nest = outer.start <= inner.start and inner.end <= outer.end and a[:2] != b[:2]
    return nest and (outer.label, inner.label) not in ruled_out
