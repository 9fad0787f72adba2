"""Teach further labels to a trained model, leaving its weights as they are."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..model.head import Head, PrototypeHead, SpanHead
from ..model.passages import Encode, Text, text_vectors
from .alignment import choose_max_width
from .learning import accumulate_gradients, unmarked_weight_for
from .nestings import ruled_out_nestings
from .starting import start_head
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
    trained: Head,
) -> SpanHead:
    """Train a head on frozen vectors, starting from the boundaries `trained` knows."""
    with torch.no_grad():
        vectors = text_vectors(texts, encode)
    width = choose_max_width(targets)
    head = SpanHead(trained.parts, labels, width, ruled_out_nestings(targets, labels))
    start_head(lambda _: head, texts, targets, _lookup(vectors))
    if isinstance(trained, PrototypeHead):
        head.adopt_finder(trained.finder.state_dict())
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
