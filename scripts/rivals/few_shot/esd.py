"""ESD."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.supervision.loss import Judged
from spacy_fewner.supervision.method import likeliest

from ..layers import SpanEmbedder
from ..rival import overlap, overlaps, owners
from .episodes import EpisodicRival

_SIZE = 100
_WIDEST = 8
_OUTSIDE_KINDS = 3
# The members of each class or kind of O that prediction uses.
_MEMBERS = 32
# A longer text's spans attend to each other in runs of this many.
_ATTENDED = 1024
_BEAM = 5


class Attention(nn.Module):
    """Adds to each vector what it finds among others."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Linear(_SIZE, _SIZE)
        self.norm = nn.LayerNorm(_SIZE)
        # Distances serve as logits, so the vectors start short.
        nn.init.constant_(self.norm.weight, 0.3)

    def forward(
        self, own: Tensor, others: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        found = functional.scaled_dot_product_attention(own, others, others, mask)
        mixed: Tensor = self.norm(own + self.mix(found))
        return mixed


class Esd(EpisodicRival):
    """Wang et al. (2022), "An Enhanced Span-based Decomposition Method for Few-Shot
    Sequence Labeling".

    Spans of up to 8 words attend within their sentence, and then across query and
    support. Each query span weighs a class's members into a prototype of its own. O
    has three, merged by attention: inside an entity, overlapping one, and elsewhere.
    Beam soft-NMS settles overlaps: each one multiplies a score by `decay`.

    Departures: a perceptron on a span's ends is trained in place of the encoder, and
    training goes on over the support set. The support keeps a sample of each class,
    and a span of it attends only to that sample of its sentence.
    """

    def build(
        self, *, source: str | None = None, decay: float = 0.7, least: float = 0.3
    ) -> None:
        self.source, self.decay, self.least = source, decay, least
        self.embedder = SpanEmbedder(self.width, _SIZE)
        self.within, self.across = Attention(), Attention()

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        rows, logits = self.class_logits(batch, self.episode(batch))
        return functional.cross_entropy(logits, judged.classes[rows], reduction="sum")

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        everything = torch.arange(len(self.spans), device=self.spans.device)
        rows, logits = self.class_logits(candidates, everything)
        found = likeliest(logits.softmax(1), thresholds)
        return found._replace(rows=rows[found.rows])

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        return [
            span
            for cluster in _clusters(spans)
            for span in beam_soft_nms(cluster, self.decay, self.least)
        ]

    def class_logits(self, batch: Encoded, shown: Tensor) -> tuple[Tensor, Tensor]:
        """The rows of the candidates that are narrow enough, and their logits."""
        kinds = self.kinds(shown)
        by_kind = [
            shown[kinds == kind][:_MEMBERS]
            for kind in range(_OUTSIDE_KINDS + len(self.labels))
        ]
        shown = torch.cat(by_kind)
        places = torch.arange(len(shown), device=shown.device)
        members = pad_sequence(
            list(places.split(list(map(len, by_kind)))), True, padding_value=-1
        )
        support, origins = (
            self.embedder(self.words, self.spans[shown]),
            self.origins[shown],
        )
        support = self.within(support, support, origins[:, None] == origins)
        rows = (batch.spans.diff()[:, 0] <= _WIDEST).nonzero().squeeze(1)
        rows = rows[batch.spans[rows, 0].argsort(stable=True)]
        spans = self.embedder(self.states(batch.vectors), batch.spans[rows])
        logits = [spans.new_zeros(0, self.n_classes)]
        for text in spans.split(owners(batch, batch.spans[rows]).bincount().tolist()):
            for run in text.split(_ATTENDED) if len(text) else ():
                query = self.within(run, run)
                own = self.across(support, query)
                logits.append(
                    attentive_logits(self.across(query, support), own, members)
                )
        return rows, torch.cat(logits)

    def kinds(self, shown: Tensor) -> Tensor:
        """0 to 2 for O elsewhere, over an entity and inside one. Then the labels."""
        spans, entities = self.spans[shown], self.spans[self.classes > 0]
        touches = (overlaps(spans, entities) > 0).any(dim=1)
        inside = (entities[:, 0] <= spans[:, :1]) & (spans[:, 1:] <= entities[:, 1])
        classes = self.classes[shown]
        outside = touches.long() + inside.any(dim=1)
        return torch.where(classes > 0, classes + _OUTSIDE_KINDS - 1, outside)


def attentive_logits(query: Tensor, support: Tensor, members: Tensor) -> Tensor:
    """(query, classes). `members` are each kind's rows of `support`, padded with -1."""

    def prototypes(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Attention weights, the members, and each prototype times its span."""
        rows = rows[:, : max(1, int((rows >= 0).sum(dim=1).max()))]
        own = support.index_select(0, rows.clamp(min=0).flatten()).unflatten(
            0, rows.shape
        )
        products = query @ own.transpose(1, 2)
        weights = products.masked_fill(rows[:, None] < 0, -1e4).softmax(2)
        closeness = (weights * products).sum(dim=2)
        return weights, own, closeness.masked_fill(rows[:, :1] < 0, -1e4)

    weights, own, closeness = prototypes(members[:_OUTSIDE_KINDS])
    outside = (closeness.softmax(0)[:, :, None] * (weights @ own)).sum(dim=0)
    weights, own, closeness = prototypes(members[_OUTSIDE_KINDS:])
    # A prototype's squared length, without making one for every span and label.
    lengths = (weights @ (own @ own.transpose(1, 2)) * weights).sum(dim=2)
    labels = (2 * closeness - lengths).T - query.square().sum(dim=1, keepdim=True)
    return torch.cat([-(query - outside).square().sum(1, keepdim=True), labels], dim=1)


def beam_soft_nms(
    spans: list[ScoredSpan], decay: float, least: float
) -> list[ScoredSpan]:
    """The best set that a beam finds, by the sum of its spans' decayed scores."""

    def total(path: dict[int, float]) -> float:
        return math.fsum(path.values())

    clashes = [{j for j, b in enumerate(spans) if overlap(a, b)} for a in spans]
    beam: list[dict[int, float]] = [{}]
    best = beam[0]
    while beam:
        longer = [
            path | {i: score}
            for path in beam
            for i, span in enumerate(spans)
            if i not in path
            and (score := span.score * decay ** len(clashes[i] & path.keys())) >= least
        ]
        distinct = {frozenset(path): path for path in sorted(longer, key=total)}
        beam = sorted(distinct.values(), key=total, reverse=True)[:_BEAM]
        best = max([best, *beam], key=total)
    return [spans[i]._replace(score=score) for i, score in best.items()]


def _clusters(spans: list[ScoredSpan]) -> Iterator[list[ScoredSpan]]:
    """Runs of spans that overlap. No choice in one bears on another."""
    cluster: list[ScoredSpan] = []
    end = 0
    for span in sorted(spans):
        if span.start >= end:
            yield cluster
            cluster = []
        cluster.append(span)
        end = max(end, span.end)
    yield cluster
