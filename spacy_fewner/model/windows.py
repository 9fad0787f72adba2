"""Cut long sequences into windows, and group windows into batches."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple


class Window(NamedTuple):
    """Items `start:end` are read together, for the sake of `core_start:core_end`."""

    start: int
    core_start: int
    core_end: int
    end: int


def tile(costs: Sequence[int], *, size: int, context: int) -> Iterator[Window]:
    """Yield windows whose cores hold every item exactly once.

    A window costs at most `size`, of which up to `context` lies on each side of
    its core. No item may cost more than `size - 2 * context`.
    """
    edges = [0, *accumulate(costs)]
    core_start = 0
    while core_start < len(costs):
        start = bisect_left(edges, edges[core_start] - context)
        end = bisect_right(edges, edges[start] + size) - 1
        core_end = end
        if end < len(costs):
            core_end = bisect_right(edges, edges[start] + size - context) - 1
        yield Window(start, core_start, core_end, end)
        core_start = core_end


def batch_by_length(
    lengths: Sequence[int], *, budget: int, padding: int
) -> Iterator[list[int]]:
    """Group the indices of sequences so that padding them together wastes little.

    A padded batch holds at most `budget` items, unless one sequence alone is longer.
    At most `padding` of them are padding.
    """
    batch: list[int] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[index]
        if batch and (padded > budget or padded - filled - lengths[index] > padding):
            yield batch
            batch, filled = [], 0
        batch.append(index)
        filled += lengths[index]
    if batch:
        yield batch
