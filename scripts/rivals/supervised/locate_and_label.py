"""Locate and Label."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.supervision.loss import Judged

from ..layers import SpanEmbedder
from ..rival import Rival, draw, focal_loss, offsets, overlap, overlaps, owners

_SIZE = 128
_POSITIVE_OVERLAP = 0.7
_RIVAL_OVERLAP, _DECAY = 0.6, 0.9


class LocateAndLabel(Rival):
    """Shen et al. (2021), "Locate and Label: A Two-stage Identifier for Nested Named
    Entity Recognition".

    A filter proposes the spans that are close to an entity, a regressor moves their
    edges, and a classifier labels the result. Soft-NMS lowers the scores of near
    copies, and drops those below `least`.

    Departures: a span is a perceptron on its ends, with no pooling, BiLSTM or extra
    word features. Every candidate is a seed. A short training needs more `negatives`
    for each positive than the paper's five.
    """

    def build(self, *, negatives: int = 30, least: float = 0.45) -> None:
        self.negatives, self.least = negatives, least
        self.embedder = SpanEmbedder(self.width, _SIZE)
        self.filter = nn.Linear(_SIZE, 2)
        self.regressor = nn.Linear(_SIZE, 2)
        self.classifier = nn.Linear(_SIZE, self.n_classes)

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        states, classes = self.states(batch.vectors), judged.classes
        entities, classes = batch.spans[classes > 0], classes[classes > 0]
        is_close = assign(batch.spans, entities, classes)[0] > 0
        count = self.negatives * max(1, int(is_close.sum()))
        seeds = torch.cat([batch.spans[is_close], batch.spans[draw(~is_close, count)]])
        wanted, weights, goals = assign(seeds, entities, classes)
        hidden, close = self.embedder(states, seeds), wanted > 0
        shifts = self.regressor(hidden)
        loss = _weighted_focal(self.filter(hidden), close.long(), weights)
        loss = loss + boundary_loss((seeds + shifts)[close], goals[close].float())
        moved = move(batch, seeds, shifts.detach() * close[:, None])
        wanted, weights, _ = assign(moved, entities, classes)
        logits = self.classifier(self.embedder(states, moved))
        return loss + _weighted_focal(logits, wanted, weights)

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        states = self.states(candidates.vectors)
        hidden = self.embedder(states, candidates.spans)
        kept = self.filter(hidden).argmax(1) > 0
        moved = move(candidates, candidates.spans[kept], self.regressor(hidden[kept]))
        moved = moved.unique(dim=0)
        scores, classes = (
            self.classifier(self.embedder(states, moved)).softmax(1).max(1)
        )
        by_text = self.entities(candidates._replace(spans=moved), classes, scores)
        return self.found(candidates, by_text, thresholds)

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        return soft_nms(spans, self.least)


def assign(spans: Tensor, entities: Tensor, classes: Tensor) -> tuple[Tensor, ...]:
    """Each span's class, the weight of its loss, and the entity that is closest."""
    if not len(entities):
        return spans.new_zeros(len(spans)), torch.ones_like(spans[:, 0]), spans
    best, closest = overlaps(spans, entities).max(dim=1)
    is_close = best > _POSITIVE_OVERLAP
    return (
        classes[closest] * is_close,
        best.where(is_close, 1 - best),
        entities[closest],
    )


def move(batch: Encoded, spans: Tensor, shifts: Tensor) -> Tensor:
    """Shift the spans' edges by whole words, as far as their texts allow."""
    texts = owners(batch, spans)
    first = spans.new_tensor(offsets(batch))[texts]
    last = first + spans.new_tensor(batch.lengths)[texts]
    starts, ends = (spans + shifts.round().long()).unbind(1)
    starts = starts.clamp(first, last - 1)
    return torch.stack([starts, ends.clamp(starts + 1, last)], dim=1)


def boundary_loss(spans: Tensor, goals: Tensor) -> Tensor:
    """Smooth L1 on the edges, plus one minus the generalised overlap."""
    inner = spans[:, 1].minimum(goals[:, 1]) - spans[:, 0].maximum(goals[:, 0])
    outer = spans[:, 1].maximum(goals[:, 1]) - spans[:, 0].minimum(goals[:, 0])
    edges = functional.smooth_l1_loss(spans, goals, reduction="sum")
    return edges + torch.sum(1 - inner / outer)


def soft_nms(spans: list[ScoredSpan], least: float) -> list[ScoredSpan]:
    kept = []
    while spans := [span for span in spans if span.score > least]:
        kept.append(best := max(spans, key=lambda span: span.score))
        spans = [
            span._replace(score=span.score * _DECAY)
            if overlap(span, best) > _RIVAL_OVERLAP
            else span
            for span in spans
            if span is not best
        ]
    return kept


def _weighted_focal(logits: Tensor, classes: Tensor, weights: Tensor) -> Tensor:
    targets = functional.one_hot(classes, logits.shape[1])
    return (focal_loss(logits, targets) * weights).sum()
