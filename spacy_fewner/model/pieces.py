"""Turn words into an encoder's wordpieces."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Tokenizer

from .windows import tile

# A longer word, such as a URL or a gene sequence, is represented by its beginning.
MAX_WORD_PIECES = 16
_MAX_WORD_CHARACTERS = 100


@dataclass(frozen=True)
class SpecialPieces:
    """The ids that open and close a window, and that stand in for a word."""

    opening: list[int]
    closing: list[int]
    padding: int
    unknown: int
    mask: int


class Row(NamedTuple):
    """A window's pieces, and for each the word whose vector it goes into."""

    ids: list[int]
    owners: list[int]


def split_words(
    tokenizer: Tokenizer, words: Sequence[str], *, unknown: int
) -> list[list[int]]:
    """Give each word between one and `MAX_WORD_PIECES` piece ids.

    Every word is split as if a space came before it, so text that was tokenized
    beforehand and natural text look the same to the encoder.
    """
    distinct = list(set(words))
    spaced = [
        " " + unicodedata.normalize("NFC", word[:_MAX_WORD_CHARACTERS])
        for word in distinct
    ]
    encodings = tokenizer.encode_batch_fast(spaced, add_special_tokens=False)
    pieces = {
        word: encoding.ids[:MAX_WORD_PIECES] or [unknown]
        for word, encoding in zip(distinct, encodings, strict=True)
    }
    return [pieces[word] for word in words]


def window_rows(
    pieces: list[list[int]], lengths: list[int], special: SpecialPieces, window: int
) -> list[Row]:
    """Cut texts of `lengths` words, which lie end to end, into rows of pieces.

    Special pieces and those that are only context belong to word `len(pieces)`.
    """
    opening, closing, nobody = special.opening, special.closing, len(pieces)
    size = window - len(opening + closing)
    rows = []
    offset = 0
    for length in lengths:
        costs = [len(word) for word in pieces[offset : offset + length]]
        for start, core_start, core_end, end in tile(
            costs, size=size, context=size // 10
        ):
            row = Row(list(opening), [nobody] * len(opening))
            for word in range(start, end):
                owner = offset + word if core_start <= word < core_end else nobody
                row.ids.extend(pieces[offset + word])
                row.owners.extend([owner] * costs[word])
            row.ids.extend(closing)
            row.owners.extend([nobody] * len(closing))
            rows.append(row)
        offset += length
    return rows
