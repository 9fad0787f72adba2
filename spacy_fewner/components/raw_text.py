"""Raw text for training: a sample of bounded size, from a corpus of any size."""

import heapq
import random
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..formats.reading import input_files, read_texts
from ..formats.source import ORDINARY, Layout
from ..records import Record
from ..supervision.splitting import EXCERPT_WORDS, split_record
from ..words import split_into_words

MAX_RAW_WORDS = 500_000
# Reading stops at this many times the sample, so that no archive makes training slow.
_MAX_READ_SAMPLES = 500


def sample_raw_text(
    path: Path, max_words: int, layout: Layout = ORDINARY
) -> list[Record]:
    """Excerpts in their order, with no span. A text that recurs is taken once."""
    stamps = tuple((file, file.stat().st_mtime_ns) for file in input_files(path))
    return _sample(path, max_words, layout, stamps)


# spaCy builds its corpora twice, and an archive takes long to read.
@lru_cache(maxsize=1)
def _sample(path: Path, max_words: int, layout: Layout, stamps: object) -> list[Record]:
    draw = random.Random(0)
    kept: list[tuple[float, int, int, str]] = []
    seen = set()
    total = size = 0
    records = read_texts(path, layout=layout)
    for record in records:
        if hash(record.text) in seen:
            continue
        seen.add(hash(record.text))
        for excerpt in split_record(Record(record.text), max_words=EXCERPT_WORDS):
            if words := len(split_into_words(excerpt.text)):
                heapq.heappush(kept, (draw.random(), total, words, excerpt.text))
                total, size = total + words, size + words
            while size > max_words and len(kept) > 1:
                size -= heapq.heappop(kept)[2]
        if total >= _MAX_READ_SAMPLES * max_words:
            break
    if not kept:
        raise InputError(f"{path}: there is no text in it. Give the raw texts.")
    if size < total:
        extent = "the first" if next(records, None) else "all"
        print(
            f"{path}: a sample of {size:,} words is used, drawn from {extent} "
            f"{total:,}. corpora.train.max_words sets how many."
        )
    return [
        Record(text, complete=False, origin=str(path))
        for *_, text in sorted(kept, key=lambda excerpt: excerpt[1])
    ]
