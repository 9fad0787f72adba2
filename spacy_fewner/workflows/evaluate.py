"""Score a pipeline against gold annotation."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..evaluation.flat import FlatEvaluation
from ..evaluation.scores import Evaluation, judged
from ..formats.files import write_text
from ..formats.jsonl import json_line
from ..formats.reading import check_apart, read_labelled
from ..formats.source import ORDINARY, Layout
from ..records import Mention, Record
from .pipelines import load_pipeline
from .predicting import predict_records


def evaluate(
    model: str,
    gold: Path,
    output: Path | None = None,
    *,
    spans_key: str | None = None,
    partial: bool = False,
    layout: Layout = ORDINARY,
    gpu_id: int = -1,
) -> dict[str, Any]:
    """The report that docs/commands.md describes, also saved as JSON at `output`."""
    check_apart(gold, output)
    nlp, classifier = load_pipeline(model, gpu_id)
    records = list(
        read_labelled(
            gold, spans_key=spans_key or classifier.key, partial=partial, layout=layout
        )
    )
    if not records:
        raise InputError(f"{gold}: the file is empty. Give labelled records.")
    report = score(predict_records(nlp, classifier.key, records), classifier.labels)
    if output:
        with write_text(output) as file:
            file.write(json_line(report))
    return report


def score(
    predicted: Iterable[tuple[Record, tuple[Mention, ...]]], labels: Collection[str]
) -> dict[str, Any]:
    """Score gold records against the predictions of a model that knows `labels`."""
    nested, flat = Evaluation(), FlatEvaluation()
    for record, predictions in predicted:
        nested.add(record, predictions)
        flat.add(record.spans, judged(record, predictions))
    return _in_percent(nested.exact.scores()) | {
        "inner": _in_percent(nested.inner.scores()),
        "outer": _in_percent(nested.outer.scores()),
        "overlap": _in_percent(nested.overlap.scores()),
        "flat": _in_percent(flat.scores()),
        "labels": {k: _in_percent(v) for k, v in nested.label_scores().items()},
        "unjudged": nested.unjudged,
        "untrained_labels": sorted(nested.labels.keys() - {*labels}),
    }


def _in_percent(scores: dict[str, float]) -> dict[str, Any]:
    return scores | {name: round(100 * scores[name], 2) for name in "prf"}
