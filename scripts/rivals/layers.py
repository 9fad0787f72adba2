"""Layers that several rivals have. They stand in for tuning the encoder, too."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_DISTINCT_WIDTHS = 16


class SpanEmbedder(nn.Module):
    """A perceptron on a span's first word, its last word and its width."""

    def __init__(self, width: int, size: int, hidden: int = 192) -> None:
        super().__init__()
        self.first = nn.Linear(width, hidden)
        self.last = nn.Linear(width, hidden, bias=False)
        self.widths = nn.Parameter(torch.zeros(_DISTINCT_WIDTHS, hidden))
        self.output = nn.Linear(hidden, size)

    def forward(self, vectors: Tensor, spans: Tensor) -> Tensor:
        starts, ends = spans.unbind(1)
        widths = (ends - starts).clamp(max=_DISTINCT_WIDTHS) - 1
        hidden = _project(self.first, vectors, starts)
        hidden = hidden + _project(self.last, vectors, ends - 1)
        hidden = functional.gelu(hidden + self.widths.index_select(0, widths))
        embedded: Tensor = self.output(hidden)
        return embedded


def _project(layer: nn.Linear, vectors: Tensor, rows: Tensor) -> Tensor:
    """Each word is projected once, and only if a span needs it."""
    needed, places = rows.unique(return_inverse=True)
    return layer.forward(vectors.index_select(0, needed)).index_select(0, places)


class Biaffine(nn.Module):
    """a' U b + W [a; b] + bias for each class, from a span's first and last word."""

    def __init__(self, width: int, size: int, n_classes: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 2 * size)
        # A last component of 1 in a and b folds W and the bias into U.
        self.form = nn.Parameter(torch.zeros(size + 1, n_classes, size + 1))

    def forward(self, vectors: Tensor, widest: int) -> Tensor:
        """(words, widest, classes), for the span of each width from each word."""
        halves = functional.gelu(self.project(vectors)).chunk(2, dim=1)
        first, last = (functional.pad(half, (0, 1), value=1) for half in halves)
        following = functional.pad(last, (0, 0, 0, widest - 1)).unfold(0, widest, 1)
        return torch.bmm(torch.tensordot(first, self.form, 1), following).mT
