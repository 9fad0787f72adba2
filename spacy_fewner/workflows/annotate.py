"""Annotate a stream of texts."""

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from ..errors import InputError
from ..formats.files import write_text
from ..formats.jsonl import annotated_fields, json_line
from ..formats.reading import check_apart, read_texts
from .pipelines import load_pipeline, predict_records


def annotate(
    model: str,
    source: Path,
    output: Path | None,
    *,
    by_line: bool = False,
    threshold: float | None = None,
    label_thresholds: Mapping[str, float] | None = None,
    gpu_id: int = -1,
) -> None:
    """Write each text with its spans as JSONL, to a file or standard output."""
    check_apart(source, output)
    if output and output.suffix.lower() == ".spacy":
        raise InputError(f"{output}: annotations are written as JSONL. Name it .jsonl.")
    nlp, classifier = load_pipeline(model, gpu_id)
    classifier.label_thresholds.update(label_thresholds or {})
    if threshold is not None:
        classifier.threshold = threshold
    records = read_texts(source, by_line=by_line)
    with write_text(output) if output else nullcontext(sys.stdout) as file:
        for record, spans in predict_records(nlp, classifier.key, records):
            file.write(json_line(annotated_fields(record, spans)))
