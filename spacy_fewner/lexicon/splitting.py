"""The same words as `words.py` finds, several times faster in the usual alphabets."""

import re
from itertools import accumulate

from ..words import split_into_words, word_offsets

# Digits, and Latin, Greek and Cyrillic letters.
_LETTERS = "0-9A-Za-zÀ-ÖØ-öø-ɏΑ-ΡΣ-ωЀ-ҁ"
# Any character that is neither one of those nor common punctuation or white space.
_UNUSUAL = re.compile(rf"[^{_LETTERS}\t\n\r -~\u00a0«»§°\u2010-\u2027]")
_WORD = re.compile(rf"([{_LETTERS}]+|\S)")


def words_of(text: str) -> list[str]:
    return split_into_words(text) if _UNUSUAL.search(text) else _WORD.findall(text)


def located_words(text: str) -> tuple[list[str], list[int], list[int]]:
    """The words, their starts and their ends."""
    if _UNUSUAL.search(text):
        offsets = word_offsets(text)
        words = [text[start:end] for start, end in offsets]
        return words, [start for start, _ in offsets], [end for _, end in offsets]
    # Gaps and words alternate, with a gap at each end.
    parts = _WORD.split(text)
    edges = list(accumulate(map(len, parts)))
    return parts[1::2], edges[:-1:2], edges[1::2]
