"""Gather what the page shows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...evaluation.mistakes import KINDS, Mistake, mistakes_in
from ...formats.reading import check_apart, read_labelled, read_texts
from ...formats.source import ORDINARY, Layout
from ...records import Mention, Record
from ...supervision.splitting import split_record
from .page import write_page

MAX_CHARACTERS = 20_000_000

_PASSAGE_WORDS = 300
_CONTEXT_CHARACTERS = 45


def report(
    model: str | None,
    source: Path,
    output: Path,
    *,
    gold: bool = False,
    partial: bool = False,
    spans_key: str = "sc",
    layout: Layout = ORDINARY,
    gpu_id: int = -1,
) -> None:
    """Show the model's spans or, with no model, those that `source` has.

    With `gold`, the model's spans are scored against those of `source`.
    """
    check_apart(source, output)
    if gold and not model:
        raise InputError("--gold needs a model: fewner report MODEL GOLD --gold.")
    reader = (
        read_texts(source, layout=layout)
        if model and not gold
        else read_labelled(source, spans_key=spans_key, partial=partial, layout=layout)
    )
    records = list(_within_limit(reader, source))
    content: dict[str, Any] = {
        "title": source.resolve().name,
        "context": _CONTEXT_CHARACTERS,
    }
    predicted = [(record, record.spans) for record in records]
    if model:
        # Importing these takes seconds, and a page of spans that exist needs neither.
        from ..evaluate import score
        from ..pipelines import load_pipeline
        from ..predicting import predict_records

        nlp, classifier = load_pipeline(model, gpu_id)
        predicted = list(predict_records(nlp, classifier.key, records))
        if gold:
            content["scores"] = score(predicted, classifier.labels)
            content["kinds"] = KINDS
            content["mistakes"] = [
                _mistake(record, mistake)
                for record, spans in predicted
                for mistake in mistakes_in(record, spans)
            ]
    content["passages"] = [
        {
            "title": record.title,
            "text": excerpt.text,
            "spans": [_span(span) for span in excerpt.spans],
        }
        for record, spans in predicted
        for excerpt in split_record(
            Record(record.text, spans), max_words=_PASSAGE_WORDS
        )
    ]
    write_page(output, content)


def _within_limit(records: Iterator[Record], source: Path) -> Iterator[Record]:
    length = 0
    for record in records:
        length += len(record.text)
        if length > MAX_CHARACTERS:
            raise InputError(
                f"{source}: past the limit of {MAX_CHARACTERS:,} characters for one "
                "page. Make a page for each part of it."
            )
        yield record
    if not length:
        raise InputError(f"{source}: there is no text in it. Check the file.")


def _span(span: Mention, shift: int = 0) -> list[Any]:
    score = None if span.score is None else round(span.score, 4)
    return [span.start - shift, span.end - shift, span.label, score, span.identifier]


def _mistake(record: Record, mistake: Mistake) -> dict[str, Any]:
    spans = [span for span in (mistake.gold, mistake.predicted) if span]
    start = max(min(span.start for span in spans) - _CONTEXT_CHARACTERS, 0)
    end = max(span.end for span in spans) + _CONTEXT_CHARACTERS
    return {
        "kind": mistake.kind,
        "title": record.title,
        "text": record.text[start:end],
        "gold": [_span(mistake.gold, start)] if mistake.gold else [],
        "predicted": [_span(mistake.predicted, start)] if mistake.predicted else [],
    }
