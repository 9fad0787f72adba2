"""Score spans: is it an entity, and which label's prototype is nearest?"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .decoding import Nesting, ScoredSpan, drop_crossing
from .finder import Finder

_COSINE_SCALE = 15.0
# Enriched vectors agree in fewer of their parts, so their cosines lie closer together.
_ENRICHED_SCALE = 22.0
_EDGE_WEIGHT = 0.7
# How much an enriched vector's top layer, lower layers and spelling say of a label.
_PART_WEIGHTS = (1.0, 0.5, 0.9)
# Span vectors are made this many at a time, so that memory stays bounded.
CHUNK = 1024


class Encoded(NamedTuple):
    """Texts whose word `vectors` lie end to end, and some `spans` among these rows."""

    texts: list[list[str]]
    vectors: Tensor
    spans: Tensor

    @property
    def lengths(self) -> list[int]:
        return [len(words) for words in self.texts]


class Found(NamedTuple):
    """Candidates by their row, each with its label's index and its probability.

    `shares` is the probability of the label if the span is an entity at all.
    """

    rows: Tensor
    labels: Tensor
    scores: Tensor
    shares: Tensor


class Head(nn.Module):
    """Finds the spans of some labels.

    `vectors` is (words, width), made of `parts` of these widths. `spans` is (n, 2):
    the first word of each and the one after its last. `max_width` is the longest span
    to look for, in words. `ruled_out` are the pairs of labels that may not nest.
    """

    centre: Tensor
    # A frozen encoder sees no masks, so in training its vectors need noise instead.
    frozen_dropout = 0.3

    def __init__(
        self,
        parts: Sequence[int],
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
    ) -> None:
        super().__init__()
        self.parts = list(parts)
        self.labels = tuple(labels)
        self.max_width = max_width
        self.ruled_out = {(outer, inner) for outer, inner in ruled_out}
        self.register_buffer("centre", torch.zeros(sum(parts)))

    def describe(self) -> dict[str, Any]:
        """The arguments that build this head again."""
        return {
            "parts": self.parts,
            "labels": self.labels,
            "max_width": self.max_width,
            "ruled_out": sorted(self.ruled_out),
        }

    def standardise(self, vectors: Tensor) -> None:
        # An encoder's vectors share a large common part, which would flatten cosines.
        self.centre.copy_(vectors.mean(dim=0))

    def adopt_finder(self, weights: dict[str, Tensor]) -> None:
        """Take what source training learnt of spans, if this head has a use for it."""

    def start(self, mentions: Encoded, labels: Tensor) -> None:
        """See some mentions of every label, and their labels' indices, at the start."""

    def start_step(self) -> None:
        """Called before each training step, and so after the last one's update."""

    def span_vectors(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """Unit vectors, by which spans are compared."""
        return unit(span_means(vectors, spans) - self.centre)

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        """The spans whose likeliest label reaches its threshold: (labels,)."""
        raise NotImplementedError

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        """Choose among the spans that were found in one text."""
        return drop_crossing(spans, self.ruled_out)


class PrototypeHead(Head):
    """A head with a label-free finder, and a prototype for each label."""

    def __init__(
        self,
        parts: Sequence[int],
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
    ) -> None:
        super().__init__(parts, labels, max_width, ruled_out)
        # Spelling, the third part, would let it learn a few examples by heart.
        self.finder = Finder(sum(parts[:2]))

    def adopt_finder(self, weights: dict[str, Tensor]) -> None:
        self.finder.adopt(weights)

    def entity_logits(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n,): the log odds that each span is an entity of any label."""
        seen = sum(self.parts[:2])
        return self.finder.forward(vectors[:, :seen] - self.centre[:seen], spans)

    def start_prototypes(self, directions: Tensor, counts: Tensor) -> None:
        """Take each label's summed span vectors, and its number of mentions."""
        raise NotImplementedError


class SpanHead(PrototypeHead):
    """The default head, whose prototypes start as means and are then trained."""

    emphasis: Tensor
    label_bias: Tensor

    def __init__(
        self,
        parts: Sequence[int],
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
    ) -> None:
        super().__init__(parts, labels, max_width, ruled_out)
        self._is_enriched = len(parts) > 1
        width = sum(parts) * (3 if self._is_enriched else 1)
        self.prototypes = nn.Parameter(unit(torch.randn(len(labels), width)))
        self.register_buffer("emphasis", torch.ones(sum(parts)))
        self.register_buffer("label_bias", torch.zeros(len(labels)))

    def standardise(self, vectors: Tensor) -> None:
        super().standardise(vectors)
        centred = (vectors - self.centre).split(self.parts, dim=1)
        for part, own, weight in zip(
            centred, self.emphasis.split(self.parts), _PART_WEIGHTS, strict=False
        ):
            own.fill_(weight / part.norm(dim=1).mean().clamp(min=1e-3))

    def start_prototypes(self, directions: Tensor, counts: Tensor) -> None:
        is_known = directions.any(dim=1)
        self.prototypes.data[is_known] = unit(directions[is_known])
        # A few examples understate how much commoner some labels are than others.
        self.label_bias.copy_(counts.clamp(min=1).log() / 2)

    def span_vectors(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """The words' mean and, if the vectors are enriched, the first and last word."""
        pieces = [span_means(vectors, spans)]
        if self._is_enriched:
            pieces += [
                vectors.index_select(0, x) for x in (spans[:, 0], spans[:, 1] - 1)
            ]
        mean, *edges = (unit((piece - self.centre) * self.emphasis) for piece in pieces)
        return unit(torch.cat([mean, *(_EDGE_WEIGHT * edge for edge in edges)], dim=1))

    def label_logits(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n, labels): scaled cosines between spans and prototypes."""
        scale = _ENRICHED_SCALE if self._is_enriched else _COSINE_SCALE
        prototypes = scale * unit(self.prototypes).T
        chunks = spans.split(CHUNK)
        cosines = [self.span_vectors(vectors, chunk) @ prototypes for chunk in chunks]
        return torch.cat(cosines) + self.label_bias

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        _, vectors, spans = candidates
        is_entity = self.entity_logits(vectors, spans).sigmoid()
        rows = (is_entity >= thresholds.min()).nonzero().squeeze(1)
        shares, labels = self.label_logits(vectors, spans[rows]).softmax(1).max(1)
        scores = is_entity[rows] * shares
        passed = scores >= thresholds[labels]
        return Found(rows[passed], labels[passed], scores[passed], shares[passed])


def span_means(vectors: Tensor, spans: Tensor) -> Tensor:
    """The mean of each span's words."""
    lengths = spans[:, 1] - spans[:, 0]
    offsets = lengths.cumsum(0) - lengths
    words = (spans[:, 0] - offsets).repeat_interleave(lengths)
    words += torch.arange(len(words), device=words.device)
    return functional.embedding_bag(words, vectors, offsets, mode="mean")


def unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors, dim=1)
