"""How mentions lie inside one another."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from .records import Mention


def outer_first(mentions: Iterable[Mention]) -> list[Mention]:
    """Sort in reading order, each mention before those that it holds."""
    return sorted(mentions, key=lambda m: (m.start, -m.end, -(m.score or 0), m.label))


def flat_view(mentions: Iterable[Mention]) -> list[Mention]:
    """Keep mentions that do not overlap: leftmost, then longest, then best scored."""
    kept: list[Mention] = []
    for mention in outer_first(mentions):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def inner_mentions(mentions: Iterable[Mention]) -> set[Mention]:
    """The mentions that lie within a longer one."""
    inner = set()
    furthest = Mention(0, 0, "")
    for mention in outer_first(mentions):
        if mention.end > furthest.end:
            furthest = mention
        elif (mention.start, mention.end) != (furthest.start, furthest.end):
            inner.add(mention)
    return inner


def depths(mentions: Iterable[Mention]) -> dict[Mention, int]:
    """For each mention, how many of those before it in `outer_first` reach its end."""
    ends: list[int] = []
    found = {}
    for mention in outer_first(mentions):
        found[mention] = len(ends) - bisect_left(ends, mention.end)
        insort(ends, mention.end)
    return found


def crossing_pair(mentions: Iterable[Mention]) -> tuple[Mention, Mention] | None:
    """Two mentions that overlap although neither holds the other, if there are any."""
    around: list[Mention] = []
    for mention in outer_first(mentions):
        while around and around[-1].end <= mention.start:
            around.pop()
        if around and around[-1].end < mention.end:
            return around[-1], mention
        around.append(mention)
    return None
