"""Teach further labels to a trained model, leaving its weights as they are."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..model.head import SpanHead
from ..model.passages import Encode, Text, text_vectors
from .alignment import choose_max_width
from .learning import accumulate_gradients, start_head, unmarked_weight_for
from .targets import SpanTargets

_STEPS = 120
_TEXTS_PER_STEP = 8
_LEARN_RATE = 1e-3
# The encoder is frozen and sees no masks, so dropout is the only noise.
_DROPOUT = 0.4


def train_new_head(
    labels: Sequence[str],
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    encode: Encode,
    trained: SpanHead,
) -> SpanHead:
    """Train a head on frozen vectors, starting from the boundaries `trained` knows."""
    with torch.no_grad():
        vectors = text_vectors(texts, encode)
    head = start_head(
        labels, texts, targets, _lookup(vectors), max_width=choose_max_width(targets)
    )
    head.load_state_dict(trained.state_dict() | {"prototypes": head.prototypes})
    optimizer = torch.optim.AdamW(head.parameters(), _LEARN_RATE)
    unmarked_weight = unmarked_weight_for(texts, targets, labels)
    for _ in range(_STEPS):
        chosen = torch.randperm(len(texts))[:_TEXTS_PER_STEP].tolist()
        accumulate_gradients(
            head,
            [texts[index] for index in chosen],
            [targets[index] for index in chosen],
            _lookup([vectors[index] for index in chosen]),
            dropout=_DROPOUT,
            unmarked_weight=unmarked_weight,
        )
        optimizer.step()
        optimizer.zero_grad()
    return head


def _lookup(vectors: Sequence[Tensor]) -> Encode:
    return lambda group: group.look_up(vectors)
