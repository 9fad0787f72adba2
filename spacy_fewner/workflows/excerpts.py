"""Cut a record into pieces that a person can take in, and keep its spans' scores."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..records import Record
from ..supervision.splitting import split_record


def excerpts_of(record: Record, max_words: int) -> Iterator[Record]:
    spans, start = iter(sorted(record.spans)), 0
    for excerpt in split_record(record, max_words=max_words):
        own = islice(spans, len(excerpt.spans))
        moved = [span.moved(span.start - start, span.end - start) for span in own]
        yield replace(excerpt, spans=tuple(moved))
        start += len(excerpt.text)
