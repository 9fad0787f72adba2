"""How mentions lie inside one another."""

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
