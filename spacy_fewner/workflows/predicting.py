"""Run a pipeline over records, in order and in bounded memory."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.training.batchers import minibatch_by_words

from ..formats.docs import predictions_of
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
