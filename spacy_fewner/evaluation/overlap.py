"""Relaxed matching: the same label, and at least one character in common."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from ..records import Mention

_END, _START = 0, 1


def count_overlapping_pairs(
    gold: Iterable[Mention], predicted: Iterable[Mention]
) -> int:
    """The most pairs that can be formed with no span in two of them.

    Sweeps from left to right. A span that ends unpaired takes the open span of the
    other side that ends soonest, which leaves the most for those to come.
    """
    events = sorted(
        (position, kind, side, span)
        for side, spans in enumerate((gold, predicted))
        for span in spans
        for position, kind in ((span.start, _START), (span.end, _END))
    )
    unpaired: defaultdict[tuple[int, str], list[tuple[int, Mention]]]
    unpaired = defaultdict(list)
    pairs = 0
    for _, kind, side, span in events:
        own, other = unpaired[side, span.label], unpaired[1 - side, span.label]
        if kind == _START:
            heapq.heappush(own, (span.end, span))
        elif own and own[0][1] == span:
            heapq.heappop(own)
            if other:
                heapq.heappop(other)
                pairs += 1
    return pairs
