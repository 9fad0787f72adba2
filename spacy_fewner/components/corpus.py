"""The registered corpus reader."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..errors import InputError
from ..formats.docs import record_to_doc
from ..formats.reading import read_labelled
from ..formats.source import ORDINARY, Layout
from ..records import Record, merge_passes
from ..supervision.splitting import EXCERPT_WORDS, split_record
from ..words import split_into_words
from .raw_text import MAX_RAW_WORDS, sample_raw_text

# However few the labelled words, they are repeated as if there were this many.
_LEAST_LABELLED = 100


def read_examples(
    path: Path, *, spans_key: str, partial: bool, layout: Layout = ORDINARY
) -> list[Record]:
    """Read labelled records, of which at least one must have a span."""
    records = merge_passes(
        read_labelled(path, spans_key=spans_key, partial=partial, layout=layout)
    )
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


@dataclass(frozen=True)
class Corpus:
    """Labelled records and raw text. Called with a pipeline, it yields examples."""

    labelled: list[Record]
    raw: list[Record]
    spans_key: str
    labelled_share: float

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """The number of labelled words and of raw ones."""
        return _count_words(self.labelled), _count_words(self.raw)

    @property
    def repeats(self) -> int:
        """How often each labelled example comes in an epoch."""
        labelled, raw = self.sizes
        wanted = raw * self.labelled_share / (1 - self.labelled_share)
        return max(round(wanted / max(labelled, _LEAST_LABELLED)), 1)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        yield from make_examples(nlp, self.raw, self.spans_key)
        for example in make_examples(nlp, self.labelled, self.spans_key):
            yield from [example] * self.repeats


def create_corpus(
    path: str | None,
    spans_key: str = "sc",
    partial: bool = False,
    texts: str | None = None,
    max_words: int = MAX_RAW_WORDS,
    labelled_share: float = 0.13,
    layout: dict[str, Any] | None = None,
) -> Corpus:
    """Read labelled texts, and raw `texts`. With neither, the corpus is empty.

    Beside raw text, examples are repeated until they make up `labelled_share`.
    """
    if not 0 <= labelled_share < 1:
        raise InputError(f"labelled_share is {labelled_share}. Give one below 1.")
    own = Layout.from_config(layout)
    return Corpus(
        read_examples(Path(path), spans_key=spans_key, partial=partial, layout=own)
        if path
        else [],
        sample_raw_text(Path(texts), max_words, own) if texts else [],
        spans_key,
        labelled_share,
    )


def _count_words(records: list[Record]) -> int:
    return sum(len(split_into_words(record.text)) for record in records)
