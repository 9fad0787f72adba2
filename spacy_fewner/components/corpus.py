"""The registered corpus reader and batcher."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..errors import InputError
from ..formats.docs import record_to_doc
from ..formats.reading import read_labelled
from ..records import Record, merge_passes
from ..supervision.splitting import split_record

# About what the encoder reads at once in a long document.
EXCERPT_WORDS = 96
_SORTING_BUFFER = 2048


def read_examples(path: Path, *, spans_key: str, partial: bool) -> list[Record]:
    """Read labelled records, of which at least one must have a span."""
    records = merge_passes(read_labelled(path, spans_key=spans_key, partial=partial))
    if not any(record.spans for record in records):
        raise InputError(
            f"{path}: no spans in any of its {len(records)} texts. Mark at least one "
            'entity, as in "spans": [{"start": 0, "end": 3, "label": "PERS"}].'
        )
    return records


def make_examples(
    nlp: Language, records: Iterable[Record], spans_key: str
) -> Iterator[Example]:
    for record in records:
        for excerpt in split_record(record, max_words=EXCERPT_WORDS):
            reference = record_to_doc(excerpt, nlp.vocab, spans_key)
            yield Example(nlp.make_doc(excerpt.text), reference)


def create_corpus(
    path: str | None, spans_key: str = "sc", partial: bool = False
) -> Callable[[Language], Iterator[Example]]:
    """Read JSONL or DocBin. With no path the corpus is empty, which suits a dev set."""
    records = (
        read_examples(Path(path), spans_key=spans_key, partial=partial) if path else []
    )
    return lambda nlp: make_examples(nlp, records, spans_key)


def create_batcher(
    words: int,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batch about `words` words of texts alike in length, which need little padding."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for buffer in minibatch(examples, _SORTING_BUFFER):
            # The noise gives a text other neighbours in each epoch.
            buffer.sort(key=lambda example: len(example) * random.uniform(0.75, 1.33))
            batches: list[list[Example]] = []
            size = 0
            for example in buffer:
                if not batches or size + len(example) / 2 > words:
                    batches.append([])
                    size = 0
                batches[-1].append(example)
                size += len(example)
            random.shuffle(batches)
            yield from batches

    return batch
