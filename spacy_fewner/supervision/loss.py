"""The one loss: the negative log probability of the classes that a span may have."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..model.head import SpanHead


class Judged(NamedTuple):
    """Candidates as rows of a group's vectors. The rest is as in `Verdicts`."""

    spans: Tensor
    allowed: Tensor
    label_weights: Tensor
    weights: Tensor

    @property
    def classes(self) -> Tensor:
        """Each span's first allowed class: 0 for no entity, or 1 + a label's index."""
        return self.allowed.int().argmax(dim=1)


def span_loss(head: SpanHead, vectors: Tensor, judged: Judged) -> Tensor:
    """The weighted sum over spans."""
    spans, allowed, label_weights, weights = judged
    logits = head.entity_logits(vectors, spans)
    log_none = functional.logsigmoid(-logits)
    is_negative = ~allowed[:, 1:].any(dim=1)
    # Nearly all spans are negative or unknown, and neither kind needs label scores.
    rows = (~is_negative & ~allowed.all(dim=1)).nonzero().squeeze(1)
    log_labels = head.label_logits(vectors, spans[rows]).log_softmax(1)
    log_labels = log_labels * label_weights[rows, None]
    log_labels = log_labels + functional.logsigmoid(logits[rows, None])
    log_classes = torch.cat([log_none[rows, None], log_labels], dim=1)
    log_allowed = log_classes.masked_fill(~allowed[rows], -torch.inf).logsumexp(1)
    return -(log_none * is_negative) @ weights - log_allowed @ weights[rows]
