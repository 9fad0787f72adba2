"""Is a span an entity? The answer knows no label, so it carries over between tasks."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .activation import gelu

_HIDDEN = 256
_DISTINCT_WIDTHS = 16
# Few candidates are entities. Starting there saves the steps spent learning it.
_INITIAL_LOGIT = -3.0
# Spans are scored this many at a time, so that memory stays bounded.
_CHUNK = 4096


class Finder(nn.Module):
    """Scores a span by its first word, its last, their mean and its width."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 3 * _HIDDEN)
        self.widths = nn.Parameter(torch.zeros(_DISTINCT_WIDTHS, _HIDDEN))
        self.output = nn.Linear(_HIDDEN, 1)
        nn.init.constant_(self.output.bias, _INITIAL_LOGIT)

    def adopt(self, weights: dict[str, Tensor]) -> None:
        """Start from another finder's state. Inputs that it lacked start unused."""
        for name, own in self.state_dict().items():
            unseen = own.shape[-1] - weights[name].shape[-1]
            own.copy_(functional.pad(weights[name], (0, unseen)))

    def forward(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """(n,): log odds."""
        # Words are projected first, so no candidate holds an encoder-wide vector.
        first, last, inside = self.project(vectors).chunk(3, dim=1)
        sums = functional.pad(inside.cumsum(0), (0, 0, 1, 0))
        table = torch.cat([sums, first, last, self.widths])
        logits = []
        for chunk in spans.split(_CHUNK):
            rows, weights = _terms(chunk, len(vectors))
            hidden = functional.embedding_bag(
                rows, table, per_sample_weights=weights, mode="sum"
            )
            logits.append(self.output(gelu(hidden)).squeeze(1))
        return torch.cat(logits)


def _terms(spans: Tensor, words: int) -> tuple[Tensor, Tensor]:
    """The five rows of the finder's table that a span adds up, and their weights."""
    starts, ends = spans.unbind(1)
    widths = ends - starts
    first, last = 1 + words + starts, 2 * words + ends
    width = 3 * words + widths.clamp(max=_DISTINCT_WIDTHS)
    share, whole = 1 / widths, torch.ones(len(spans), device=spans.device)
    return (
        torch.stack([ends, starts, first, last, width], dim=1),
        torch.stack([share, -share, whole, whole, whole], dim=1),
    )
