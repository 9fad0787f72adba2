"""The ways to read a text as folded words, given that a line may end in a hyphen."""

from itertools import compress
from typing import NamedTuple

import regex

from .folding import HYPHENS, Folding
from .splitting import located_words

# OCR marks a broken word with ¬, and often turns the line end into a space.
_BREAK = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}])(?:[{regex.escape(HYPHENS)}][^\S\n\r]*[\n\r]\s*"
    r"|[¬\u00ad]\s*)(?=\p{L})"
)


class Reading(NamedTuple):
    """Folded words with their offsets. No match starts or ends at one of `breaks`."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    breaks: frozenset[int]


def readings_of(text: str, folding: Folding) -> list[Reading]:
    """One reading that mends broken words and, if it differs, one that does not.

    Nothing tells "Pon-/toise" from "Saint-/Denis", so both are tried.
    """
    words, starts, ends = located_words(text)
    folded = folding.fold(words)
    if not all(folded):
        starts, ends = [*compress(starts, folded)], [*compress(ends, folded)]
        folded = list(filter(None, folded))
    gaps = [gap.span() for gap in _BREAK.finditer(text)] if _may_break(text) else []
    if not gaps:
        return [Reading(folded, starts, ends, frozenset())]
    resumes = {end for _, end in gaps}
    # A soft hyphen belongs to the word before it, which then ends one later.
    breaks = frozenset(resumes).union(*((start, start + 1) for start, _ in gaps))
    apart = Reading(folded, starts, ends, breaks)
    mended = Reading([], [], [], frozenset())
    for word, start, end in zip(apart.words, apart.starts, apart.ends, strict=True):
        if start in resumes and mended.words:
            mended.words[-1] += word
            mended.ends[-1] = end
        else:
            mended.words.append(word)
            mended.starts.append(start)
            mended.ends.append(end)
    return [mended, apart]


def mend_breaks(text: str) -> str:
    """Join the halves of each word that a line end broke."""
    return str(_BREAK.sub("", text)) if _may_break(text) else text


def _may_break(text: str) -> bool:
    """Far quicker than the search. Line ends and soft hyphens are not printable."""
    return "¬" in text or not text.isprintable()
