"""Start a head from the mentions of its labels, and from what the labels are called."""

from collections.abc import Callable, Mapping, Sequence

import numpy
import regex
import torch
from torch import Tensor

from ..model.head import Encoded, Head, PrototypeHead, unit
from ..model.passages import Encode, Text, text_vectors
from ..words import split_into_words
from .targets import SpanTargets

_PROTOTYPE_MENTIONS = 30
# A label's name counts as this many mentions, if the names are informative.
_NAME_MENTIONS = 2.0
_LABEL_WORD = regex.compile(r"\p{Lu}{2,}|\p{Lu}?\p{Ll}+|\p{L}+|\p{N}+")


def spell_out(label: str) -> list[str]:
    """The lower-case words of a label such as `cell_line` or `HumanSettlement`."""
    return [word.lower() for word in _LABEL_WORD.findall(label)] or [label]


def label_words(
    label: str, descriptions: Mapping[str, Sequence[str]]
) -> list[list[str]]:
    """The phrases that say what a label means: the user's, or else its own name."""
    phrases = [split_into_words(phrase) for phrase in descriptions.get(label, ())]
    return [words for words in phrases if words] or [spell_out(label)]


@torch.no_grad()
def start_head(
    make: Callable[[int], Head],
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    encode: Encode,
    names: Sequence[list[list[str]]] = (),
) -> Head:
    """Make a head, for vectors of some width, and show it the texts' mentions.

    `names` are each label's phrases, for an encoder that has learnt to read them.
    """
    vectors = [own for own in text_vectors(texts, encode) if len(own)]
    words = torch.cat(vectors)
    head = make(words.shape[1]).to(words.device)
    head.standardise(words)
    spans, labels = mention_rows(texts, targets, head.labels, words.device)
    shown = Encoded([text.words for text in texts if text.words], words, spans)
    head.start(shown, labels)
    if isinstance(head, PrototypeHead):
        _start_prototypes(head, shown, labels, _name_vectors(head, names, encode))
    return head


def _start_prototypes(
    head: PrototypeHead, shown: Encoded, labels: Tensor, names: list[Tensor]
) -> None:
    mentions = head.span_vectors(shown.vectors, shown.spans)
    sums = mentions.new_zeros(len(head.labels), mentions.shape[1])
    sums.index_add_(0, labels, mentions)
    if names:
        named = torch.stack(names)
        sums += _NAME_MENTIONS * informativeness(unit(sums) @ named.T) * named
    head.start_prototypes(sums, labels.bincount(minlength=len(head.labels)))


def informativeness(cosines: Tensor) -> float:
    """From 0 to 1: how well names (columns) pick out their own prototypes (rows).

    Labels such as A and B would only add noise, and rank no better than chance.
    """
    pairs = len(cosines) * (len(cosines) - 1)
    won = int((cosines.diagonal()[:, None] > cosines).sum()) / max(pairs, 1)
    return float(numpy.clip(4 * (won - 0.5), 0, 1))


def mention_rows(
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    labels: Sequence[str],
    device: torch.device,
) -> tuple[Tensor, Tensor]:
    """The mentions of `labels` in texts laid end to end, and their labels' indices."""
    rows, offset = [], 0
    for text, target in zip(texts, targets, strict=True):
        rows += [
            (offset + span.start, offset + span.end, labels.index(span.label))
            for span in target.positive
            if span.label in labels
        ]
        offset += len(text.words)
    table = torch.tensor(rows, dtype=torch.long, device=device).view(-1, 3)
    return table[:, :2], table[:, 2]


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


def _name_vectors(
    head: Head, names: Sequence[list[list[str]]], encode: Encode
) -> list[Tensor]:
    """A unit vector for each label, from its phrases."""
    if not names:
        return []
    encoded = text_vectors([Text(words) for own in names for words in own], encode)
    means = torch.stack([vectors.mean(dim=0) for vectors in encoded])
    rows = torch.arange(len(means), device=means.device)
    phrases = head.span_vectors(means, torch.stack([rows, rows + 1], dim=1))
    by_label = phrases.split(list(map(len, names)))
    return [unit(own.sum(dim=0, keepdim=True))[0] for own in by_label]
