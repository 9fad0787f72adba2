"""Work through texts in groups of bounded size, however long the texts are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from .windows import Window, tile

# (n, 2): each span's first word, and the word after its last.
Spans = NDArray[numpy.int64]

_PASSAGE_WORDS = 2048
_CONTEXT_WORDS = 12


@dataclass(frozen=True)
class Text:
    """Words, and the spans that a suggester proposes among them, if there is one."""

    words: list[str]
    suggested: Spans | None = None


class Passage(NamedTuple):
    """Part of text number `text`. It answers for the spans that start in its core."""

    text: int
    window: Window
    words: list[str]
    candidates: Spans


class Group(NamedTuple):
    """Passages that are encoded together, with their vectors laid end to end."""

    passages: list[Passage]

    def place(self, spans: Sequence[Spans]) -> Spans:
        """Turn each passage's spans into rows of the group's vectors."""
        placed, row = [], 0
        for passage, own in zip(self.passages, spans, strict=True):
            placed.append(own + (row - passage.window.start))
            row += len(passage.words)
        return numpy.concatenate(placed)

    def look_up(self, vectors: Sequence[Tensor]) -> Tensor:
        """The group's vectors, from those of each whole text."""
        return torch.cat(
            [vectors[p.text][p.window.start : p.window.end] for p in self.passages]
        )


# Gives the vectors of a group's words: (words, width).
Encode = Callable[[Group], Tensor]


def group_passages(
    texts: Sequence[Text], *, max_width: int, budget: int
) -> Iterator[Group]:
    """Yield groups of about `budget` words, which hold every candidate just once."""
    passages: list[Passage] = []
    size = 0
    # Texts of like length share a group, so that their windows need little padding.
    for index in sorted(range(len(texts)), key=lambda i: len(texts[i].words)):
        for passage in _passages(index, texts[index], max_width):
            if passages and size + len(passage.words) > budget:
                yield Group(passages)
                passages, size = [], 0
            passages.append(passage)
            size += len(passage.words)
    if passages:
        yield Group(passages)


def text_vectors(texts: Sequence[Text], encode: Encode) -> list[Tensor]:
    """Each text's (words, width)."""
    parts: list[list[Tensor]] = [[] for _ in texts]
    bare = [Text(text.words) for text in texts]
    for group in group_passages(bare, max_width=_CONTEXT_WORDS, budget=_PASSAGE_WORDS):
        rows = encode(group).split([len(p.words) for p in group.passages])
        for (text, window, *_), own in zip(group.passages, rows, strict=True):
            core = window.core_start - window.start, window.core_end - window.start
            parts[text].append(own[slice(*core)])
    return [torch.cat(own) if own else torch.empty(0) for own in parts]


def _passages(index: int, text: Text, max_width: int) -> Iterator[Passage]:
    suggested = text.suggested
    if suggested is not None:
        max_width = int((suggested[:, 1] - suggested[:, 0]).max(initial=1))
    costs = [1] * len(text.words)
    for window in tile(costs, size=_PASSAGE_WORDS + 2 * max_width, context=max_width):
        if suggested is None:
            candidates = _all_spans(window, max_width)
        else:
            candidates = starting_in_core(suggested, window)
        yield Passage(index, window, text.words[window.start : window.end], candidates)


def starting_in_core(spans: Spans, window: Window) -> Spans:
    starts = spans[:, 0]
    return spans[(window.core_start <= starts) & (starts < window.core_end)]


def _all_spans(window: Window, max_width: int) -> Spans:
    starts = numpy.arange(window.core_start, window.core_end).repeat(max_width)
    ends = starts + numpy.arange(len(starts)) % max_width + 1
    return numpy.stack([starts, ends], axis=1)[ends <= window.end]
