"""Turn words into an encoder's wordpieces."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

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
