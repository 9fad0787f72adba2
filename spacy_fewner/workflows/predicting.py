"""Run a pipeline over records, in order and in bounded memory."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.training.batchers import minibatch_by_words

from ..formats.docs import predictions_of
from ..progress import progress_bar
from ..records import Mention, Record

_BATCH_CHARACTERS = 50_000
# Even an empty record takes some memory.
_RECORD_CHARACTERS = 20


def batched(records: Iterable[Record]) -> Iterable[list[Record]]:
    return minibatch_by_words(
        records,
        _BATCH_CHARACTERS,
        get_length=lambda record: len(record.text) + _RECORD_CHARACTERS,
    )


def predict_texts(
    nlp: Language, spans_key: str, texts: Sequence[str]
) -> list[tuple[Mention, ...]]:
    # The zone frees the texts' words, which the vocabulary would keep.
    with nlp.memory_zone():
        return [predictions_of(doc, spans_key) for doc in nlp.pipe(texts)]


def predict_records(
    nlp: Language, spans_key: str, records: Iterable[Record]
) -> Iterator[tuple[Record, tuple[Mention, ...]]]:
    """Pair each record with its predictions, in order and in bounded memory."""
    with progress_bar("Annotating", "texts") as bar:
        for batch in batched(records):
            predictions = predict_texts(nlp, spans_key, [x.text for x in batch])
            yield from zip(batch, predictions, strict=True)
            bar.update(len(batch))


def annotated(
    nlp: Language, spans_key: str, records: Iterable[Record]
) -> Iterator[Record]:
    """Each record with the model's spans in place of its own."""
    for record, spans in predict_records(nlp, spans_key, records):
        yield Record(record.text, spans, origin=record.origin, fields=record.fields)
