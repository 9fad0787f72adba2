"""What all the rivals share."""

from collections.abc import Iterable

import torch
from torch import Tensor

from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.supervision.method import Method


class Rival(Method):
    """Reads the encoder's layers, and takes every span that is not marked as O."""

    @property
    def width(self) -> int:
        return sum(self.parts[:2])

    @property
    def n_classes(self) -> int:
        return 1 + len(self.labels)

    def states(self, vectors: Tensor) -> Tensor:
        """Centred, and without the spelling that an enriched vector ends in."""
        return vectors[:, : self.width] - self.centre[: self.width]

    def found(
        self,
        candidates: Encoded,
        by_text: Iterable[Iterable[ScoredSpan]],
        thresholds: Tensor,
    ) -> Found:
        """Turn each text's decoded spans into candidates. One too long is none."""
        rows = {(a, b): row for row, (a, b) in enumerate(candidates.spans.tolist())}
        least, hits, scores = thresholds.tolist(), [], []
        for offset, spans in zip(offsets(candidates), by_text, strict=True):
            for start, end, label, score in spans:
                row = rows.get((offset + start, offset + end))
                if row is not None and score >= least[self.labels.index(label)]:
                    hits.append((row, self.labels.index(label)))
                    scores.append(score)
        table = candidates.spans.new_tensor(hits).view(-1, 2)
        own = thresholds.new_tensor(scores)
        return Found(table[:, 0], table[:, 1], own, own)

    def entities(
        self, batch: Encoded, classes: Tensor, scores: Tensor | None = None
    ) -> list[list[ScoredSpan]]:
        """Each text's spans that are not O, counted from its own first word."""
        scores = torch.ones_like(classes) if scores is None else scores
        kept, firsts = classes > 0, offsets(batch)
        by_text: list[list[ScoredSpan]] = [[] for _ in batch.texts]
        columns = owners(batch, batch.spans), batch.spans, classes, scores
        rows = zip(*(column[kept].tolist() for column in columns), strict=True)
        for text, (start, end), own, score in rows:
            first, label = firsts[text], self.labels[own - 1]
            by_text[text].append(ScoredSpan(start - first, end - first, label, score))
        return by_text


def offsets(batch: Encoded) -> list[int]:
    """The row of each text's first word."""
    return torch.tensor([0, *batch.lengths[:-1]]).cumsum(0).tolist()


def owners(batch: Encoded, spans: Tensor) -> Tensor:
    """The number of each span's text."""
    return torch.repeat_interleave(spans.new_tensor(batch.lengths))[spans[:, 0]]


def draw(rows: Tensor, count: int) -> Tensor:
    """Up to `count` of the places where a mask is true, at random."""
    places = rows.nonzero().squeeze(1)
    return places[torch.randperm(len(places))[:count]]


def overlaps(spans: Tensor, others: Tensor) -> Tensor:
    """(spans, others): the intersection over the union of their words."""
    starts, ends = spans[:, :1], spans[:, 1:]
    shared = ends.minimum(others[:, 1]) - starts.maximum(others[:, 0])
    return shared.clamp(min=0) / (
        ends.maximum(others[:, 1]) - starts.minimum(others[:, 0])
    )


def overlap(a: ScoredSpan, b: ScoredSpan) -> float:
    """As `overlaps`, for one pair."""
    shared = max(0, min(a.end, b.end) - max(a.start, b.start))
    return shared / (max(a.end, b.end) - min(a.start, b.start))


def focal_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """(n,): cross-entropy to soft targets that spares what is easy, with gamma 2."""
    log_p = logits.log_softmax(1)
    return -(targets * (1 - log_p.exp()) ** 2 * log_p).sum(dim=1)
