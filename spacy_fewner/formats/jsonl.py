"""Files of JSON objects: one a line, or all in a list."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError
from ..records import Mention, Record
from .json_records import SHAPE, parse_record
from .label_studio import is_task, parse_task
from .lines import SURROGATE, check_line, format_suffix, read_whole, unchecked_lines
from .source import Source

MAX_JSON_CHARACTERS = 200_000_000
MAX_JSON_DEPTH = 100

_TOO_DEEP = f"the JSON is nested too deeply, past the limit of {MAX_JSON_DEPTH} levels"
_LIST_OF_OBJECTS = re.compile(r"\[\s*(\{|\]?$)")


def read_json(source: Source) -> Iterator[Record]:
    """Read ours, Prodigy's, doccano's or Label Studio's, each told by its keys."""
    for origin, fields in read_objects(source):
        with source.one_document():
            parse = parse_task if is_task(fields) else parse_record
            if record := parse(fields, origin, source):
                yield record


def read_objects(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object of a file, with its origin."""
    path = source.path
    if _is_one_value(path):
        whole = _parse(read_whole(path, MAX_JSON_CHARACTERS), str(path))
        for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
            with source.one_document():
                yield _as_object(item, f"{path}, item {number}")
        return
    for origin, line in unchecked_lines(path):
        with source.one_document():
            check_line(origin, line)
            if line.strip():
                yield _as_object(_parse(line, origin), origin)


def _is_one_value(path: Path) -> bool:
    """Whether the file is a list or an indented object, and not a value a line."""
    with closing(unchecked_lines(path)) as lines:
        filled = filter(None, (line.strip() for _, line in lines))
        first = next(filled, "")
        if format_suffix(path) == ".json":
            return first.startswith("[") or first[-1:] not in "}"
        return bool(_LIST_OF_OBJECTS.match(first))


def _as_object(value: Any, origin: str) -> tuple[str, dict[str, Any]]:
    if not isinstance(value, dict):
        raise InputError(f"{origin}: not a JSON object. Write it like this: {SHAPE}")
    return origin, value


def _parse(text: str, origin: str) -> Any:
    try:
        # Files that were joined end to end keep their byte-order marks.
        value = json.loads(text.lstrip("\ufeff").rstrip())
        if text.count("[") + text.count("{") <= MAX_JSON_DEPTH or _is_shallow(value):
            return value
        problem = _TOO_DEEP
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        problem = f"broken JSON at {line}column {error.colno} ({error.msg})"
    except RecursionError:
        problem = _TOO_DEEP
    except ValueError:
        problem = "the JSON holds too long a number"
    raise InputError(f"{origin}: {problem}. Put one record on each line: {SHAPE}")


def _is_shallow(value: Any) -> bool:
    """What Python can just parse, it may fail to write out or to send to a worker."""
    level: list[Any] = [[value]]
    for _ in range(MAX_JSON_DEPTH + 1):
        level = [
            item
            for parent in level
            for item in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(item, dict | list)
        ]
        if not level:
            return True
    return False


def write_jsonl(file: TextIO, records: Iterable[Record]) -> None:
    file.writelines(json_line(labelled_fields(record)) for record in records)


def labelled_fields(record: Record) -> dict[str, Any]:
    """The record's own keys, with its text and all that is known of its spans."""
    fields = {**record.fields, "text": record.text, "spans": _span_fields(record.spans)}
    if record.rejected:
        fields["rejected"] = _span_fields(record.rejected)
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
        | ({"kb_id": span.identifier} if span.identifier else {})
        | dict(span.fields or {})
        for span in spans
    ]
