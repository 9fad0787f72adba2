"""Label Studio's tasks, as its JSON export has them and as it imports them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Mention, Record
from .files import write_text
from .json_records import checked_text, parse_spans
from .source import Source


def is_task(fields: dict[str, Any]) -> bool:
    return "text" not in fields and isinstance(fields.get("data"), dict)


def parse_task(task: dict[str, Any], origin: str, source: Source) -> Record | None:
    """The submitted annotation. A prediction is nobody's word, and is not read."""
    data = task["data"]
    strings = [key for key, value in data.items() if isinstance(value, str)]
    (key, *_) = source.layout.columns.get("text") or (
        strings if len(strings) == 1 else ["text"]
    )
    text = checked_text(data.get(key), data, f"{origin}: 'data'")
    fields = {name: value for name, value in data.items() if name != key}
    if not source.labelled:
        return Record(text, complete=False, origin=origin, fields=fields)
    submitted = [
        annotation
        for annotation in _objects(
            task.get("annotations", task.get("completions")), origin
        )
        if not annotation.get("was_cancelled")
    ]
    if not submitted:
        source.notes.add("Tasks with no submitted annotation are left out", origin)
        return None
    if len(submitted) > 1:
        source.notes.add(
            "Of several annotations, the ground truth or else the last is read", origin
        )
    chosen = max(reversed(submitted), key=lambda x: bool(x.get("ground_truth")))
    regions = [
        result.get("value")
        for result in _objects(chosen.get("result"), origin)
        if result.get("type", "labels")
        in ("labels", "hypertextlabels", "paragraphlabels")
    ]
    spans = parse_spans(regions, text, origin, source.notes, from_browser=True)
    return Record(text, spans, origin=origin, fields=fields)


def _objects(value: Any, origin: str) -> list[dict[str, Any]]:
    if not isinstance(value or [], list) or not all(
        isinstance(x, dict) for x in value or []
    ):
        raise InputError(
            f"{origin}: not a Label Studio task. Export them again as JSON."
        )
    return list(value or [])


def write_label_studio(
    path: Path, records: Iterable[Record], *, predicted: bool
) -> None:
    """Write tasks whose spans are pre-annotations if `predicted`, or else submitted."""
    with write_text(path) as file:
        file.write("[")
        for number, record in enumerate(records):
            file.write(",\n" if number else "\n")
            results = [_result(record, i, span) for i, span in enumerate(record.spans)]
            fields = {k: v for k, v in record.fields.items() if k != "spans"}
            task = {
                "data": fields | {"text": record.text},
                "predictions" if predicted else "annotations": [{"result": results}],
            }
            file.write(json.dumps(task))
        file.write("\n]\n")


def _result(record: Record, number: int, span: Mention) -> dict[str, Any]:
    words = record.text[span.start : span.end]
    return {
        "id": f"span{number}",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "value": {
            "start": span.start,
            "end": span.end,
            "text": words,
            "labels": [span.label],
        },
    } | ({} if span.score is None else {"score": round(span.score, 4)})
