"""Span targets: what is known about each candidate span of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..model.passages import Spans
from ..records import Completeness, is_fully_marked


class Labelled(NamedTuple):
    """Words `start:end` with a label. `weight` is how firmly the label is taught."""

    start: int
    end: int
    label: str
    weight: float = 1.0


class Verdicts(NamedTuple):
    """For n candidates, the classes that each may belong to, and its label's weight.

    `allowed` is (n, 1 + labels), and its first column is "no entity". A positive
    allows one label, a negative only the first column, an unknown span everything.
    `unmarked` tells which of the undecided spans nobody has said anything about.
    """

    allowed: NDArray[numpy.bool_]
    label_weights: NDArray[numpy.float32]
    unmarked: NDArray[numpy.bool_]


@dataclass
class SpanTargets:
    """What is known about a text. Other spans lack the labels that are `complete`."""

    positive: list[Labelled] = field(default_factory=list)
    rejected: list[Labelled] = field(default_factory=list)
    unknown: list[tuple[int, int]] = field(default_factory=list)
    complete: Completeness = True

    def open_labels(
        self, start: int, end: int, labels: Iterable[str]
    ) -> frozenset[str]:
        """Those of `labels` that these targets leave undecided for a span."""
        if any(
            (a, b) == (start, end) or a < start < b < end or start < a < end < b
            for a, b, *_ in self.positive
        ):
            return frozenset()
        return frozenset(
            label
            for label in labels
            if not is_fully_marked(self.complete, label)
            and Labelled(start, end, label) not in self.rejected
        )

    def filled_in(self, guessed: "SpanTargets | None") -> "SpanTargets":
        """These targets, with `guessed` wherever they say nothing."""
        if guessed is None or self.complete is True:
            return self
        added = [s for s in guessed.positive if self.open_labels(*s[:2], [s.label])]
        complete = guessed.complete
        if isinstance(complete, frozenset) and self.complete:
            complete |= self.complete
        return SpanTargets(
            self.positive + added,
            self.rejected,
            self.unknown + guessed.unknown,
            complete,
        )

    def judge(self, candidates: Spans, labels: Sequence[str]) -> Verdicts:
        """Apply the targets to candidates. Spans of other labels are ignored."""
        columns = {label: column for column, label in enumerate(labels, 1)}
        default = [True] + [not is_fully_marked(self.complete, x) for x in labels]
        allowed = numpy.tile(default, (len(candidates), 1))
        weights = numpy.ones(len(candidates), numpy.float32)
        positive = [span for span in self.positive if span.label in columns]
        if any(default[1:]):
            # Entities nest but do not cross, so even partial marking rules some out.
            allowed[_crossing(candidates, positive), 1:] = False
        unmarked = numpy.asarray(allowed[:, 1:].any(axis=1))
        rows = {(a, b): row for row, (a, b) in enumerate(candidates.tolist())}
        for bounds in self.unknown:
            if (row := rows.get(bounds)) is not None:
                allowed[row], unmarked[row] = True, False
        for span in self.rejected:
            if (row := rows.get(span[:2])) is not None and span.label in columns:
                allowed[row, columns[span.label]] = False
        placed = [(rows[span[:2]], span) for span in positive if span[:2] in rows]
        for row, span in placed:
            allowed[row], unmarked[row], weights[row] = False, False, span.weight
        for row, span in placed:
            allowed[row, columns[span.label]] = True
        return Verdicts(allowed, weights, unmarked)


def _crossing(candidates: Spans, spans: Sequence[Labelled]) -> NDArray[numpy.bool_]:
    """Which candidates overlap a span without holding it or lying within it."""
    first, last = candidates.min(initial=2**62), candidates.max(initial=0)
    starts, ends = candidates.T
    crossing = numpy.zeros(len(candidates), bool)
    for start, end, *_ in spans:
        if start < last and first < end:
            crossing |= (starts < start) & (start < ends) & (ends < end)
            crossing |= (start < starts) & (starts < end) & (end < ends)
    return crossing
