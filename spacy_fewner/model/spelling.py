"""A word's letter sequences, hashed so that no vocabulary has to be kept."""

import zlib
from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy
import torch

NGRAM_BUCKETS = 2**14
NGRAMS_A_WORD = 32
SPELLING_WIDTH = 512


def ngram_ids(words: Sequence[str]) -> torch.Tensor:
    """(words, 32): ids for each word and its runs of 3 and 4 letters, then zeros."""
    rows = b"".join(map(_packed_ids, words))
    table = numpy.frombuffer(rows, numpy.uint16).reshape(-1, NGRAMS_A_WORD)
    return torch.from_numpy(table.astype(numpy.int64))


# As bytes, a full cache takes a tenth of the memory that lists of numbers would.
@lru_cache(2**15)
def _packed_ids(word: str) -> bytes:
    word = f"<{word[:NGRAMS_A_WORD]}>"
    grams = [word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1)]
    ids = [
        1 + zlib.crc32(gram.encode("utf-8", "replace")) % (NGRAM_BUCKETS - 1)
        for gram in [word, *grams][:NGRAMS_A_WORD]
    ]
    return array("H", ids + [0] * (NGRAMS_A_WORD - len(ids))).tobytes()


def spelling_vectors(words: Sequence[str], device: torch.device) -> torch.Tensor:
    """Unit vectors with no weights to learn, close for words that are spelt alike."""
    ids = ngram_ids([word.lower() for word in words]).to(device)
    # With a sign for each sequence, those that share a place cancel on average.
    signs = (ids > 0) * (1.0 - 2 * (ids // SPELLING_WIDTH % 2))
    vectors = signs.new_zeros(len(words), SPELLING_WIDTH)
    vectors.scatter_add_(1, ids % SPELLING_WIDTH, signs)
    return torch.nn.functional.normalize(vectors, dim=1)
