"""The registered scorer."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from ..evaluation.scores import Evaluation
from ..formats.docs import doc_to_record, mentions_of


def score_spans(examples: Iterable[Example], *, spans_key: str) -> dict[str, Any]:
    """Score character offsets: spaCy's own scorer skips spans that miss gold tokens."""
    evaluation = Evaluation()
    for example in examples:
        if spans_key in example.reference.spans:
            predictions = mentions_of(example.predicted.spans.get(spans_key, ()))
            evaluation.add(doc_to_record(example.reference, spans_key), predictions)
    total = evaluation.exact.scores()
    scores: dict[str, Any] = {name: total[name] for name in "prf"}
    scores["per_type"] = {
        label: {name: own[name] for name in "prf"}
        for label, own in evaluation.label_scores().items()
    }
    return {
        f"spans_{spans_key}_{name}": value if evaluation.labels else None
        for name, value in scores.items()
    }


def create_scorer() -> Callable[..., dict[str, Any]]:
    return score_spans
