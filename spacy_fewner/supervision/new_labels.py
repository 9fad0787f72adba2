"""Teach further labels to a trained model, leaving its weights as they are."""

from collections.abc import Sequence

import torch

from ..model.head import SpanHead
from ..model.passages import Encode, Group, Text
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
    head = start_head(
        labels, texts, targets, encode, max_width=choose_max_width(targets)
    )
    inherited = trained.state_dict()
    head.load_state_dict(inherited | {"prototypes": head.prototypes})
    optimizer = torch.optim.AdamW(head.parameters(), _LEARN_RATE)
    unmarked_weight = unmarked_weight_for(texts, targets, labels)
    cache: dict[tuple[int, int], torch.Tensor] = {}
    generator = torch.Generator().manual_seed(0)
    for _ in range(_STEPS):
        chosen = torch.randperm(len(texts), generator=generator)[
            :_TEXTS_PER_STEP
        ].tolist()
        accumulate_gradients(
            head,
            [texts[index] for index in chosen],
            [targets[index] for index in chosen],
            _cached(encode, chosen, cache),
            dropout=_DROPOUT,
            unmarked_weight=unmarked_weight,
        )
        optimizer.step()
        optimizer.zero_grad()
    return head


def _cached(
    encode: Encode, chosen: list[int], cache: dict[tuple[int, int], torch.Tensor]
) -> Encode:
    """Encode for a batch that holds the `chosen` texts, each passage only once."""

    @torch.no_grad()
    def encode_batch(group: Group) -> torch.Tensor:
        vectors = []
        for passage in group.passages:
            key = chosen[passage.text], passage.window.start
            if key not in cache:
                cache[key] = encode(Group([passage._replace(text=key[0])]))
            vectors.append(cache[key])
        return torch.cat(vectors)

    return encode_batch
