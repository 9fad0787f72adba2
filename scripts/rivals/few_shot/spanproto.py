"""SpanProto."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.head import Encoded, Found, unit
from spacy_fewner.supervision.loss import Judged

from ..rival import draw, owners
from .episodes import EpisodicRival, prototype_logits

_HIDDEN, _POINTER = 192, 64
# A radius has a meaning only if the vectors have a fixed length.
_LENGTH = 3.0
_FALSE_PROPOSALS = 32


class SpanProto(EpisodicRival):
    """Wang et al. (2022), "SpanProto: A Two-stage Span-based Prototypical Network for
    Few-shot Named Entity Recognition".

    A label-free pointer proposes spans, and prototypes of first plus last word type
    them. False proposals are pushed beyond `radius` from every prototype, where spans
    are rejected.

    Departures: a residual perceptron is trained in place of the encoder, and its
    vectors have a fixed length. The two stages learn together from the first step. A
    short training leaves the pointer less sure, so `proposed` is below the paper's.
    """

    def build(
        self, *, source: str | None = None, proposed: float = 0.5, radius: float = 3.6
    ) -> None:
        self.source, self.proposed, self.radius = source, proposed, radius
        self.pointer = nn.Sequential(
            nn.Linear(self.width, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 2 * _POINTER)
        )
        self.down = nn.Linear(self.width, _POINTER)
        self.up = nn.Parameter(torch.zeros(_POINTER, self.width))

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        states, classes = self.states(batch.vectors), judged.classes
        scores, texts = (
            self.pointer_scores(states, batch.spans),
            owners(batch, batch.spans),
        )
        is_entity, shown = classes > 0, self.episode(batch)
        finding = sum(
            pointer_loss(scores[texts == text], is_entity[texts == text])
            for text in range(len(batch.texts))
        )
        false = draw(~is_entity & (scores.sigmoid() > self.proposed), _FALSE_PROPOSALS)
        spans = torch.cat([batch.spans[is_entity], batch.spans[false]])
        true, wrong = self.label_logits(states, spans, shown).tensor_split(
            [int(is_entity.sum())]
        )
        typing = functional.cross_entropy(true, classes[is_entity] - 1, reduction="sum")
        return typing + finding + margin_loss(_distances(wrong), self.radius)

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        states = self.states(candidates.vectors)
        is_entity = self.pointer_scores(states, candidates.spans).sigmoid()
        rows = (is_entity > self.proposed).nonzero().squeeze(1)
        everything = torch.arange(len(self.spans), device=rows.device)
        logits = self.label_logits(states, candidates.spans[rows], everything)
        shares, labels = logits.softmax(1).max(1)
        scores = is_entity[rows] * shares
        kept = _distances(logits.amax(1)) <= self.radius
        kept &= scores >= thresholds[labels]
        return Found(rows[kept], labels[kept], scores[kept], shares[kept])

    def pointer_scores(self, states: Tensor, spans: Tensor) -> Tensor:
        first, last = map(rotate, self.pointer(states).chunk(2, dim=1))
        starts, ends = spans.unbind(1)
        products = first.index_select(0, starts) * last.index_select(0, ends - 1)
        return torch.sum(products, dim=1) / math.sqrt(_POINTER)

    def label_logits(self, states: Tensor, spans: Tensor, shown: Tensor) -> Tensor:
        shown = shown[self.classes[shown] > 0]
        support = self.embed(self.words, self.spans[shown])
        labels = self.classes[shown] - 1
        return prototype_logits(
            self.embed(states, spans), support, labels, len(self.labels)
        )

    def embed(self, states: Tensor, spans: Tensor) -> Tensor:
        ends = states.index_select(0, spans[:, 0]) + states.index_select(
            0, spans[:, 1] - 1
        )
        return _LENGTH * unit(ends + functional.gelu(self.down(ends)) @ self.up)


def rotate(vectors: Tensor) -> Tensor:
    """Turn each row by its position, so that a dot product sees only their distance."""
    half = vectors.shape[1] // 2
    rates = 10_000 ** (-torch.arange(half, device=vectors.device) / half)
    angles = torch.arange(len(vectors), device=vectors.device)[:, None] * rates
    x, y = vectors.chunk(2, dim=1)
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([x * cos - y * sin, x * sin + y * cos], dim=1)


def pointer_loss(scores: Tensor, is_entity: Tensor) -> Tensor:
    """log(1 + sum of e^z over non-entities) + log(1 + sum of e^-z over entities)."""
    others, entities = (
        functional.pad(x, (0, 1)) for x in (scores[~is_entity], -scores[is_entity])
    )
    return others.logsumexp(0) + entities.logsumexp(0)


def margin_loss(distances: Tensor, radius: float) -> Tensor:
    """The sum over false proposals of how far inside a radius they lie, on average."""
    return (radius - distances).clamp(min=0).mean(dim=1).sum()


def _distances(logits: Tensor) -> Tensor:
    return (-logits).clamp(min=1e-6).sqrt()
