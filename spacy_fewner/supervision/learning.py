"""Teach a head from span targets."""

from collections.abc import Sequence

import numpy
import torch
from torch.nn import functional

from ..model.head import SpanHead
from ..model.passages import Encode, Group, Text, group_passages, starting_in_core
from ..records import is_fully_marked
from .loss import span_loss
from .targets import SpanTargets

# Gradients add up over groups of this size, which bounds a step's memory.
_GROUP_WORDS = 1024
_PROTOTYPE_MENTIONS = 20
_UNMARKED_WEIGHT = 0.03


def accumulate_gradients(
    head: SpanHead,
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
    for group in group_passages(texts, max_width=head.max_width, budget=_GROUP_WORDS):
        vectors = functional.dropout(encode(group), dropout)
        known = judged_spans(
            group, targets, head.labels, unmarked_weight, vectors.device
        )
        loss = span_loss(head, vectors, *known) / n_words
        torch.autograd.backward(loss)
        total += loss.item()
    return total


def judged_spans(
    group: Group,
    targets: Sequence[SpanTargets],
    labels: Sequence[str],
    unmarked_weight: float,
    device: torch.device,
) -> list[torch.Tensor]:
    """The group's candidates, the classes that each is allowed, and their weights."""
    verdicts = [
        targets[passage.text].judge(passage.candidates, labels)
        for passage in group.passages
    ]
    allowed, weights, unmarked = map(numpy.concatenate, zip(*verdicts, strict=True))
    spans = group.place([passage.candidates for passage in group.passages])
    if unmarked_weight:
        presumed = numpy.zeros_like(allowed[unmarked])
        presumed[:, 0] = True
        spans = numpy.concatenate([spans, spans[unmarked]])
        allowed = numpy.concatenate([allowed, presumed])
        weights = numpy.concatenate([weights, weights[unmarked] * unmarked_weight])
    return [torch.from_numpy(x).to(device) for x in (spans, allowed, weights)]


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


@torch.no_grad()
def start_head(
    labels: Sequence[str],
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    encode: Encode,
    *,
    max_width: int,
) -> SpanHead:
    """Make a head whose prototypes are the mean vectors of the labels' mentions."""
    encoded = [
        (group, encode(group))
        for group in group_passages(texts, max_width=max_width, budget=_GROUP_WORDS)
    ]
    words = torch.cat([vectors for _, vectors in encoded])
    head = SpanHead(words.shape[1], labels, max_width).to(words.device)
    # An encoder's vectors share a large common part, which would flatten the cosines.
    head.centre.copy_(words.mean(dim=0))
    for label, prototype in zip(labels, head.prototypes, strict=True):
        mentions = torch.cat(
            [
                head.span_vectors(
                    vectors, _mentions(group, targets, label).to(words.device)
                )
                for group, vectors in encoded
            ]
        )
        if (total := mentions.sum(dim=0)).any():
            prototype.copy_(functional.normalize(total, dim=0))
    return head


def prototype_sample(targets: Sequence[SpanTargets]) -> list[int]:
    """The indices of a few texts that between them show every label well."""
    seen: dict[str, int] = {}
    sample = []
    for index, target in enumerate(targets):
        if any(seen.get(s.label, 0) < _PROTOTYPE_MENTIONS for s in target.positive):
            sample.append(index)
            for span in target.positive:
                seen[span.label] = seen.get(span.label, 0) + 1
    return sample


def _mentions(group: Group, targets: Sequence[SpanTargets], label: str) -> torch.Tensor:
    spans = []
    for passage in group.passages:
        own = [s[:2] for s in targets[passage.text].positive if s.label == label]
        bounds = numpy.array(own, numpy.int64).reshape(-1, 2)
        spans.append(starting_in_core(bounds, passage.window))
    return torch.from_numpy(group.place(spans))
