"""Is a span an entity? The answer knows no label, so it carries over between tasks."""

import torch
from torch import Tensor, nn
from torch.nn import functional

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
        logits = []
        for chunk in spans.split(_CHUNK):
            starts, ends = chunk.unbind(1)
            widths = (ends - starts).clamp(max=_DISTINCT_WIDTHS) - 1
            # Unlike indexing, index_select adds up its gradient in a fixed order.
            hidden = sums.index_select(0, ends) - sums.index_select(0, starts)
            hidden = hidden / (ends - starts)[:, None] + first.index_select(0, starts)
            hidden += last.index_select(0, ends - 1)
            hidden += self.widths.index_select(0, widths)
            logits.append(self.output(functional.gelu(hidden)).squeeze(1))
        return torch.cat(logits)
