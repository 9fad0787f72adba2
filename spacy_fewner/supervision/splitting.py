"""Cut long records into excerpts, so that a training step has a predictable size."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import regex

from ..records import Mention, Record
from ..words import word_offsets

# About what the encoder reads at once in a long document.
EXCERPT_WORDS = 96

_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}|\n")


def split_record(record: Record, *, max_words: int) -> Iterator[Record]:
    """Yield excerpts that together hold all of the text and every span.

    Cuts fall at a sentence's end where possible, and never inside a span, even if an
    excerpt then runs past `max_words`.
    """
    words = word_offsets(record.text)
    if len(words) <= max_words:
        yield record
        return
    spans, rejected = sorted(record.spans), sorted(record.rejected)
    cuts = _cuts(record.text, words, spans + rejected, max_words)
    for start, end in pairwise([0, *cuts, len(record.text)]):
        yield replace(
            record,
            text=record.text[start:end],
            spans=_shifted(spans, start, end),
            rejected=_shifted(rejected, start, end),
        )


def _cuts(
    text: str, words: list[tuple[int, int]], spans: list[Mention], max_words: int
) -> Iterator[int]:
    starts = [start for start, _ in words]
    changes = [0] * (len(words) + 1)
    for span in spans:
        changes[bisect_right(starts, span.start)] += 1
        changes[bisect_left(starts, span.end)] -= 1
    is_free = [depth == 0 for depth in accumulate(changes)]
    first = 0
    while len(words) - first > max_words:
        near = [
            i
            for i in range(first + max_words, first + max_words // 3, -1)
            if is_free[i]
        ]
        after_sentence = (
            i for i in near if _SENTENCE_END.search(text, starts[i - 1], starts[i])
        )
        fallback = near[0] if near else is_free.index(True, first + max_words)
        first = next(after_sentence, fallback)
        if first < len(words):
            yield starts[first]


def _shifted(spans: list[Mention], start: int, end: int) -> tuple[Mention, ...]:
    first, last = (bisect_left(spans, x, key=lambda s: s.start) for x in (start, end))
    return tuple(
        span.moved(span.start - start, span.end - start) for span in spans[first:last]
    )
