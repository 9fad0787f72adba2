"""A tag for each word: 0 outside a name, or else 1 + its label's index."""

from copy import deepcopy
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.model.reader import Reader
from spacy_fewner.model.tagging.tagger import TaggerShape, TagHead
from spacy_fewner.supervision.loss import Judged

from ..rival import Rival

# These two are as in the default recipe.
HIDDEN = 192
_DROPOUT = 0.1

Network = TypeVar("Network", bound=nn.Module)


class WordNetwork(nn.Module):
    """The default recipe's reader, and a linear layer."""

    def __init__(self, width: int, outputs: int, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.reader = Reader(width, hidden)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, batch: Encoded, *, noisy: bool = False) -> Tensor:
        hidden = self.reader(batch.vectors, batch.texts, noisy=noisy)
        outputs: Tensor = self.output(functional.dropout(hidden, _DROPOUT, noisy))
        return outputs


class ReadingRival(Rival):
    """Its reader is inside the head, so that a teacher can be a whole copy."""

    # A reader adds noise itself, and a teacher must see none.
    frozen_dropout = 0.0
    steps_begun: Tensor

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        # As a buffer, it is restored when a stopped training goes on.
        self.register_buffer("steps_begun", torch.tensor(0))

    @property
    def step(self) -> int:
        return int(self.steps_begun)

    def start_step(self) -> None:
        self.steps_begun += 1

    def centred(self, batch: Encoded) -> Encoded:
        return batch._replace(vectors=self.states(batch.vectors))


class TaggingRival(ReadingRival):
    """Tags are IO, so adjacent names of one label merge."""

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        """The mean loss of the batch's words, given the tags of the matches."""
        raise NotImplementedError

    def tag_logits(self, batch: Encoded) -> Tensor:
        raise NotImplementedError

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        tags, classes = batch.spans.new_zeros(len(batch.vectors)), judged.classes
        for (start, end), own in zip(
            batch.spans[classes > 0], classes[classes > 0], strict=True
        ):
            tags[start:end] = own
        return self.tag_loss(self.centred(batch), tags) * len(tags)

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        with torch.device("meta"):
            decoder = TagHead(1, self.labels, TaggerShape(0, crf=False))
        logits = self.tag_logits(self.centred(candidates)).split(candidates.lengths)
        return self.found(candidates, map(decoder.spans_of, logits), thresholds)


def frozen_copy(network: Network) -> Network:
    """Its weights are buffers, which no optimizer moves and a checkpoint keeps."""
    copy = deepcopy(network)
    for module in copy.modules():
        for name, weights in list(module.named_parameters(recurse=False)):
            delattr(module, name)
            module.register_buffer(name, weights.detach())
    return copy


def sharpened(logits: Tensor) -> Tensor:
    """Soft targets: squared probabilities, each over its class's total in the batch."""
    probabilities = logits.softmax(1)
    totals = probabilities.sum(dim=0).clamp(min=1e-9)
    return functional.normalize(probabilities**2 / totals, p=1, dim=1)


def chosen_loss(logits: Tensor, targets: Tensor, chosen: Tensor) -> Tensor:
    """The mean cross-entropy of the chosen words, and zero if there is none."""
    losses = functional.cross_entropy(logits, targets, reduction="none")
    return (losses * chosen).sum() / chosen.sum().clamp(min=1)
