"""Sort the differences between gold and predicted spans by kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..records import Mention, Record
from .scores import judged

KINDS = WRONG_LABEL, WRONG_EDGES, MISSED, SPURIOUS = (
    "Wrong label",
    "Wrong edges",
    "Missed",
    "Spurious",
)


class Mistake(NamedTuple):
    kind: str
    gold: Mention | None
    predicted: Mention | None


def mistakes_in(record: Record, predictions: Iterable[Mention]) -> Iterator[Mistake]:
    """Each wrong span of either side is in exactly one mistake."""
    gold, predicted = set(record.spans), judged(record, predictions)
    by_bounds = defaultdict(list)
    for span in sorted(predicted - gold):
        by_bounds[span.start, span.end].append(span)
    sides: defaultdict[str, tuple[list[Mention], list[Mention]]]
    sides = defaultdict(lambda: ([], []))
    for span in sorted(gold - predicted):
        if rivals := by_bounds.get((span.start, span.end)):
            yield Mistake(WRONG_LABEL, span, rivals.pop())
        else:
            sides[span.label][0].append(span)
    for rivals in by_bounds.values():
        for span in rivals:
            sides[span.label][1].append(span)
    for wanted, found in sides.values():
        # From the right: a span that starts past the other side's last one is alone.
        while wanted or found:
            if not found or (wanted and wanted[-1].start >= found[-1].end):
                yield Mistake(MISSED, wanted.pop(), None)
            elif not wanted or found[-1].start >= wanted[-1].end:
                yield Mistake(SPURIOUS, None, found.pop())
            else:
                yield Mistake(WRONG_EDGES, wanted.pop(), found.pop())
