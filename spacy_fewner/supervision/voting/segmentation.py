"""Cut a text into names and other words, by the best total of the votes."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch.nn import functional

from ..matched import MatchedCorpus
from .voter import Votes

_MAX_NAME_WORDS = 10
_EDGE_WEIGHT = 2.0
_CERTAIN = 1000.0

Name = tuple[int, int]


def find_names(corpus: MatchedCorpus, votes: Votes, threshold: float) -> list[Name]:
    """Flat names in reading order. A match may grow, but is never cut or lost."""
    gains = (votes.inside - threshold).masked_fill(corpus.is_matched, _CERTAIN)
    # A word inside a name is neither its first nor its last, unless it is chosen so.
    gains += _EDGE_WEIGHT * functional.logsigmoid(-votes.first)
    gains += _EDGE_WEIGHT * functional.logsigmoid(-votes.last)
    continues = corpus.is_matched & ~corpus.is_first
    opening = (_EDGE_WEIGHT * votes.first).masked_fill(continues, -torch.inf)
    closing = (_EDGE_WEIGHT * votes.last).masked_fill(continues.roll(-1), -torch.inf)
    widths = corpus.per_word([name.end - name.start for name in corpus.outer], 0)
    widths = widths.long().clamp(min=_MAX_NAME_WORDS)
    columns = [column.tolist() for column in (gains, opening, closing, widths)]
    return [
        (first + start, first + end)
        for first, last in zip(corpus.edges, corpus.edges[1:], strict=False)
        for start, end in best_segments(*(column[first:last] for column in columns))
    ]


def best_segments(
    gains: Sequence[float],
    opening: Sequence[float],
    closing: Sequence[float],
    widths: Sequence[int],
) -> list[Name]:
    """The segments that do not overlap and have the highest total (Viterbi).

    A segment earns its words' `gains`, its first word's `opening` and its last word's
    `closing`. It is no longer than `widths` says at its last word.
    """
    sums = [0.0, *accumulate(gains)]
    best = [0.0]
    starts: list[int | None] = [None]
    # What a segment that starts at each word is worth, before its end is known.
    openings: list[float] = []
    for end in range(1, len(gains) + 1):
        openings.append(best[-1] + opening[end - 1] - sums[end - 1])
        reach = range(max(0, end - widths[end - 1]), end)
        start = max(reach, key=openings.__getitem__)
        total = openings[start] + sums[end] + closing[end - 1]
        starts.append(start if total > best[-1] else None)
        best.append(max(total, best[-1]))
    segments, end = [], len(gains)
    while end:
        if (chosen := starts[end]) is None:
            end -= 1
        else:
            segments.append((chosen, end))
            end = chosen
    return segments[::-1]
