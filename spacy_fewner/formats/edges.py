"""Fit spans and tokens to each other, for the formats that count in tokens."""

from collections.abc import Iterable
from itertools import pairwise

from ..records import Mention
from ..words import word_offsets


def trimmed(span: Mention, text: str) -> Mention:
    """The span without the white space that a hasty selection takes in."""
    surface = text[span.start : span.end]
    start = span.end - len(surface.lstrip())
    return span.moved(start, start + len(surface.strip()))


def token_offsets(text: str, spans: Iterable[Mention]) -> list[tuple[int, int]]:
    """The text's words, cut further wherever a span starts or ends."""
    cuts = {edge for span in spans for edge in (span.start, span.end)}
    cuts.update(edge for word in word_offsets(text) for edge in word)
    return [(a, b) for a, b in pairwise(sorted(cuts)) if not text[a].isspace()]
