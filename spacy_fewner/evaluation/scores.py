"""Precision, recall and F1 on character offsets. All are fractions of one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..nesting import inner_mentions
from ..records import Mention, Record, is_fully_marked
from .overlap import count_overlapping_pairs


@dataclass
class Tally:
    """How many spans there are on each side, and how many of them are right."""

    gold: int = 0
    predicted: int = 0
    recalled: int = 0
    correct: int = 0

    def add(self, gold: int, predicted: int, recalled: int, correct: int) -> None:
        self.gold += gold
        self.predicted += predicted
        self.recalled += recalled
        self.correct += correct

    def scores(self) -> dict[str, float]:
        p = self.correct / max(self.predicted, 1)
        r = self.recalled / max(self.gold, 1)
        f = 2 * p * r / (p + r) if p + r else 0.0
        return {"p": p, "r": r, "f": f, "gold": self.gold, "predicted": self.predicted}


@dataclass
class Evaluation:
    """Running totals over records."""

    exact: Tally = field(default_factory=Tally)
    inner: Tally = field(default_factory=Tally)
    outer: Tally = field(default_factory=Tally)
    overlap: Tally = field(default_factory=Tally)
    labels: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    unjudged: int = 0

    def add(self, record: Record, predictions: Iterable[Mention]) -> None:
        gold, everything = set(record.spans), set(predictions)
        predicted = judged(record, everything)
        self.unjudged += len(everything) - len(predicted)
        hits = gold & predicted
        self.exact.add(len(gold), len(predicted), len(hits), len(hits))
        pairs = count_overlapping_pairs(gold, predicted)
        self.overlap.add(len(gold), len(predicted), pairs, pairs)
        # A span is inner or outer among its own side, and right wherever it lies.
        inner_gold, inner_predicted = inner_mentions(gold), inner_mentions(predicted)
        for tally, wanted, found in (
            (self.inner, inner_gold, inner_predicted),
            (self.outer, gold - inner_gold, predicted - inner_predicted),
        ):
            tally.add(len(wanted), len(found), len(wanted & hits), len(found & hits))
        n_gold, n_predicted, n_hits = (
            Counter(span.label for span in spans) for spans in (gold, predicted, hits)
        )
        for label in n_gold | n_predicted:
            self.labels[label].add(
                n_gold[label], n_predicted[label], n_hits[label], n_hits[label]
            )

    def label_scores(self) -> dict[str, dict[str, float]]:
        return {label: self.labels[label].scores() for label in sorted(self.labels)}


def judged(record: Record, predictions: Iterable[Mention]) -> set[Mention]:
    """The predictions that the record's annotation shows to be right or wrong."""
    known = {*record.spans, *record.rejected}
    return {
        span
        for span in predictions
        if span in known or is_fully_marked(record.complete, span.label)
    }
