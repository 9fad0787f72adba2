"""A word's letter sequences, hashed so that no vocabulary has to be kept."""

import zlib

NGRAM_BUCKETS = 2**14
NGRAMS_A_WORD = 32


def ngram_ids(word: str) -> list[int]:
    """Ids for the word and its runs of three and four letters, padded with zeros."""
    word = f"<{word[:NGRAMS_A_WORD]}>"
    grams = [word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1)]
    ids = [
        1 + zlib.crc32(gram.encode("utf-8", "replace")) % (NGRAM_BUCKETS - 1)
        for gram in [word, *grams][:NGRAMS_A_WORD]
    ]
    return ids + [0] * (NGRAMS_A_WORD - len(ids))
