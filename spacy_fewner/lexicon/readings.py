"""The ways to read a text as folded words, given that a line may end in a hyphen."""

from typing import NamedTuple

import regex

from ..words import word_offsets
from .folding import HYPHENS, Folding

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
    offsets = word_offsets(text)
    folded = folding.fold(text[start:end] for start, end in offsets)
    kept = [i for i, word in enumerate(folded) if word]
    gaps = [gap.span() for gap in _BREAK.finditer(text)]
    resumes = {end for _, end in gaps}
    # A soft hyphen belongs to the word before it, which then ends one later.
    breaks = frozenset(resumes).union(*((start, start + 1) for start, _ in gaps))
    apart = Reading(
        [folded[i] for i in kept],
        [offsets[i][0] for i in kept],
        [offsets[i][1] for i in kept],
        breaks,
    )
    if not gaps:
        return [apart]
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
    # Line ends and soft hyphens are not printable, and this test is far quicker.
    if text.isprintable() and "¬" not in text:
        return text
    return str(_BREAK.sub("", text))
