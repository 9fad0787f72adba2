"""Score spans: is it an entity, and which label's prototype is nearest?"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .decoding import Nesting

_HIDDEN = 256
_DISTINCT_WIDTHS = 16
COSINE_SCALE = 15.0
# Few candidates are entities. Starting there saves the steps spent learning it.
_INITIAL_LOGIT = -3.0
# Spans are scored this many at a time, so that memory stays bounded.
_CHUNK = 4096


class Found(NamedTuple):
    """Candidates by their row, each with its label's index and its probability."""

    rows: Tensor
    labels: Tensor
    scores: Tensor


class SpanHead(nn.Module):
    """Finds the spans of some labels.

    `vectors` is (words, width), and `spans` is (n, 2): the first word of each and
    the one after its last. `max_width` is the longest span to look for, in words.
    `ruled_out` are the pairs of labels that may not nest.
    """

    centre: Tensor

    def __init__(
        self,
        width: int,
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
    ) -> None:
        super().__init__()
        self.labels = tuple(labels)
        self.max_width = max_width
        self.ruled_out = {(outer, inner) for outer, inner in ruled_out}
        self.project = nn.Linear(width, 3 * _HIDDEN)
        self.widths = nn.Parameter(torch.zeros(_DISTINCT_WIDTHS, _HIDDEN))
        self.output = nn.Linear(_HIDDEN, 1)
        self.prototypes = nn.Parameter(torch.randn(len(labels), width) / width**0.5)
        self.register_buffer("centre", torch.zeros(width))
        nn.init.constant_(self.output.bias, _INITIAL_LOGIT)

    def entity_logits(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n,): the log odds that each span is an entity of any label."""
        # Words are projected first, so no candidate holds an encoder-wide vector.
        first, last, inside = self.project(vectors - self.centre).chunk(3, dim=1)
        sums = _prefix_sums(inside)
        logits = []
        for chunk in spans.split(_CHUNK):
            starts, ends = chunk.unbind(1)
            widths = (ends - starts).clamp(max=_DISTINCT_WIDTHS) - 1
            # Unlike indexing, index_select adds up its gradient in a fixed order.
            hidden = _means(sums, chunk) + first.index_select(0, starts)
            hidden += last.index_select(0, ends - 1)
            hidden += self.widths.index_select(0, widths)
            logits.append(self.output(functional.gelu(hidden)).squeeze(1))
        return torch.cat(logits)

    def span_vectors(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n, width): unit vectors, to compare with the prototypes."""
        return _unit(_means(_prefix_sums(vectors - self.centre), spans))

    def label_logits(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n, labels): scaled cosines between spans and prototypes."""
        sums = _prefix_sums(vectors - self.centre)
        prototypes = COSINE_SCALE * _unit(self.prototypes).T
        chunks = spans.split(_CHUNK)
        return torch.cat([_unit(_means(sums, chunk)) @ prototypes for chunk in chunks])

    def find(self, vectors: Tensor, spans: Tensor, thresholds: Tensor) -> Found:
        """The spans whose likeliest label reaches its threshold: (labels,)."""
        is_entity = self.entity_logits(vectors, spans).sigmoid()
        rows = (is_entity >= thresholds.min()).nonzero().squeeze(1)
        shares, labels = self.label_logits(vectors, spans[rows]).softmax(1).max(1)
        scores = is_entity[rows] * shares
        passed = scores >= thresholds[labels]
        return Found(rows[passed], labels[passed], scores[passed])


def _prefix_sums(vectors: Tensor) -> Tensor:
    return functional.pad(vectors.cumsum(0), (0, 0, 1, 0))


def _means(sums: Tensor, spans: Tensor) -> Tensor:
    starts, ends = spans.unbind(1)
    totals = sums.index_select(0, ends) - sums.index_select(0, starts)
    return totals / (ends - starts).unsqueeze(1)


def _unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors, dim=1)
