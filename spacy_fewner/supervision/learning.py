"""Teach a head from span targets."""

from collections.abc import Sequence
from functools import singledispatch

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ..model.head import Encoded, Head, SpanHead
from ..model.passages import Encode, Group, Text, group_passages
from ..model.sitner_head import SitnerHead
from ..records import is_fully_marked
from .loss import Judged, span_loss
from .method import Method
from .sitner.loss import sitner_loss
from .targets import SpanTargets

# Gradients add up over groups of this size, which bounds a step's memory.
_GROUP_WORDS = 1024
_UNMARKED_WEIGHT = 0.03


def accumulate_gradients(
    head: Head,
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    encode: Encode,
    *,
    dropout: float,
    unmarked_weight: float,
) -> float:
    """Backpropagate the loss per word of a batch, and return it.

    With an `unmarked_weight` above zero, spans that partial marking says nothing
    about count as negatives of that weight.
    """
    n_words = sum(len(text.words) for text in texts)
    total = 0.0
    head.start_step()
    for group in group_passages(texts, max_width=head.max_width, budget=_GROUP_WORDS):
        vectors = functional.dropout(encode(group), dropout)
        judged = judged_spans(
            group, targets, head.labels, unmarked_weight, vectors.device
        )
        words = [passage.words for passage in group.passages]
        loss = head_loss(head, Encoded(words, vectors, judged.spans), judged) / n_words
        torch.autograd.backward(loss)
        total += loss.item()
    return total


@singledispatch
def head_loss(head: Head, batch: Encoded, judged: Judged) -> Tensor:
    """The loss summed over a batch."""
    raise TypeError(f"{type(head).__name__} has no loss. Derive it from Method.")


@head_loss.register
def _own_loss(head: Method, batch: Encoded, judged: Judged) -> Tensor:
    return head.loss(batch, judged)


@head_loss.register
def _default_loss(head: SpanHead, batch: Encoded, judged: Judged) -> Tensor:
    return span_loss(head, batch.vectors, judged)


@head_loss.register
def _sitner_loss(head: SitnerHead, batch: Encoded, judged: Judged) -> Tensor:
    words = [word for text in batch.texts for word in text]
    return sitner_loss(head, batch.vectors, judged, words=words)


def judged_spans(
    group: Group,
    targets: Sequence[SpanTargets],
    labels: Sequence[str],
    unmarked_weight: float,
    device: torch.device,
) -> Judged:
    """The group's candidates, with what the targets say of each."""
    verdicts = [
        targets[passage.text].judge(passage.candidates, labels)
        for passage in group.passages
    ]
    allowed, firmness, unmarked = map(numpy.concatenate, zip(*verdicts, strict=True))
    spans = group.place([passage.candidates for passage in group.passages])
    # An unmarked span comes twice: once as undecided, and once as a faint negative.
    again = numpy.flatnonzero(unmarked & (unmarked_weight > 0))
    rows = numpy.r_[: len(spans), again]
    allowed, weights = allowed[rows], numpy.ones(len(rows), numpy.float32)
    allowed[len(spans) :, 1:], weights[len(spans) :] = False, unmarked_weight
    columns = spans[rows], allowed, firmness[rows], weights
    return Judged(*(torch.from_numpy(column).to(device) for column in columns))


def unmarked_weight_for(
    texts: Sequence[Text], targets: Sequence[SpanTargets], labels: Sequence[str]
) -> float:
    """Zero where fully marked text shows what a non-entity is.

    Without enough of it, calling every span an entity would cost nothing.
    """
    sizes = [len(text.words) for text in texts]
    fully_marked = sum(
        size
        for size, target in zip(sizes, targets, strict=True)
        if all(is_fully_marked(target.complete, label) for label in labels)
    )
    return 0.0 if 2 * fully_marked >= sum(sizes) else _UNMARKED_WEIGHT
