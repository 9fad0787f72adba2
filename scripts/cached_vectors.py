"""Spare the benchmarks from encoding the same test texts for every run."""

from collections.abc import Iterable
from pathlib import Path

from spacy_fewner.components.span_component import SpanComponent
from spacy_fewner.records import Record
from spacy_fewner.words import split_into_words


def use_cached_vectors(
    classifier: SpanComponent, records: Iterable[Record], cache: Path
) -> None:
    """A frozen encoder is the same in every run, and so are its vectors."""
    if classifier.model.is_frozen:
        words = (split_into_words(record.text) for record in records)
        classifier.model.untuned_vectors(list(filter(None, words)), str(cache))
