"""The plain record, one JSON object a line."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Completeness, Mention, Record
from .files import SURROGATE, read_lines

_SHAPE = '{"text": "Ana left", "spans": [{"start": 0, "end": 3, "label": "PERS"}]}'


def read_jsonl(path: Path, *, labelled: bool) -> Iterator[Record]:
    """Read records. Unless `labelled`, whatever annotation they have goes unread."""
    for origin, line in read_lines(path):
        if line.strip():
            yield _record(_parse(line, origin), origin, labelled)


def annotated_fields(record: Record, spans: Iterable[Mention]) -> dict[str, Any]:
    """The record's own keys, with its text and these spans."""
    return {**record.fields, "text": record.text, "spans": _span_fields(spans)}


def labelled_fields(record: Record) -> dict[str, Any]:
    """Everything that is known about the record, in the form that is read back."""
    # Spans that came from JSON are kept as they came, with any keys of their own.
    fields = {"text": record.text, "spans": _span_fields(record.spans), **record.fields}
    if record.rejected:
        fields.setdefault("rejected", _span_fields(record.rejected))
    if record.complete is not True:
        fields["complete"] = sorted(record.complete) if record.complete else False
    return fields


def json_line(fields: dict[str, Any]) -> str:
    line = json.dumps(fields, ensure_ascii=False)
    # Half an emoji in some other key can be written only as an escape.
    return (json.dumps(fields) if SURROGATE.search(line) else line) + "\n"


def _span_fields(spans: Iterable[Mention]) -> list[dict[str, Any]]:
    return [
        {"start": span.start, "end": span.end, "label": span.label}
        | ({} if span.score is None else {"score": round(span.score, 4)})
        for span in spans
    ]


def _parse(line: str, origin: str) -> dict[str, Any]:
    try:
        # Files that were joined end to end keep their byte-order marks.
        fields = json.loads(line.lstrip("\ufeff").rstrip())
    except json.JSONDecodeError as error:
        problem = f"broken JSON at column {error.colno} ({error.msg})"
    except (RecursionError, ValueError):
        problem = "the JSON is nested too deeply, or holds too long a number"
    else:
        if isinstance(fields, dict):
            return fields
        problem = "not a JSON object"
    raise InputError(f"{origin}: {problem}. Put one record on each line: {_SHAPE}")


def _record(fields: dict[str, Any], origin: str, labelled: bool) -> Record:
    text = fields.get("text")
    if not isinstance(text, str):
        raise _lacks("a 'text' string", fields, origin)
    if broken := SURROGATE.search(text):
        raise InputError(
            f"{origin}: character {broken.start()} of the text is half of a "
            "surrogate pair, as when an emoji is cut in two. Remove it."
        )
    if not labelled:
        return Record(text, complete=False, origin=origin, fields=fields)
    if "spans" not in fields:
        raise _lacks("a 'spans' list (empty, if there is no entity)", fields, origin)
    return Record(
        text,
        spans=_mentions(fields["spans"], text, f"{origin}: 'spans'"),
        rejected=_mentions(fields.get("rejected") or [], text, f"{origin}: 'rejected'"),
        complete=parse_completeness(fields.get("complete", True), origin),
        origin=origin,
        fields=fields,
    )


def _lacks(what: str, fields: dict[str, Any], origin: str) -> InputError:
    return InputError(
        f"{origin}: the record needs {what}. Its keys are {list(fields)}. "
        f"Write it like this: {_SHAPE}"
    )


def _mentions(spans: Any, text: str, where: str) -> tuple[Mention, ...]:
    if not isinstance(spans, list):
        raise InputError(f"{where} is not a list. Write it like this: {_SHAPE}")
    return tuple(_mention(span, text, where) for span in spans)


def _mention(span: Any, text: str, where: str) -> Mention:
    values = span if isinstance(span, dict) else {}
    start, end = _offset(values.get("start")), _offset(values.get("end"))
    label = values.get("label")
    label = label.strip() if isinstance(label, str) else ""
    if start is None or end is None or not label or SURROGATE.search(label):
        raise InputError(
            f"{where} holds {json.dumps(span)[:200]}. Each span needs whole numbers "
            f"for 'start' and 'end', and a name for 'label': {_SHAPE}"
        )
    quoted = values.get("text")
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        raise InputError(
            f"{where} quotes {quoted[:60]!r}, but {start}-{end} is "
            f"{text[start:end][:60]!r}. Count offsets in characters of this very "
            "text, not in bytes or UTF-16 units, and with its line ends as they are."
        )
    return Mention(start, end, label)


def _offset(value: Any) -> int | None:
    """Spreadsheets and data frames export 12 as 12.0 or "12"."""
    digits = str(value).removesuffix(".0")
    is_whole = digits.removeprefix("-").isdecimal() and len(digits) < 20
    return int(digits) if is_whole else None


def parse_completeness(value: Any, origin: str) -> Completeness:
    if isinstance(value, bool):
        return value
    if isinstance(value, list | tuple) and all(isinstance(v, str) for v in value):
        return frozenset(label.strip() for label in value) or False
    raise InputError(
        f"{origin}: 'complete' is {value!r}. Make it true, false or the list of the "
        "labels that are fully marked in this text."
    )
