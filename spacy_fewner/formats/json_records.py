"""A JSON object as a record: ours, Prodigy's or doccano's."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError
from ..records import Completeness, Mention, Record
from .lines import SURROGATE
from .notes import Notes
from .offsets import Quoted, browser_counting, checked, recounter
from .source import Source

SHAPE = '{"text": "Ana left", "spans": [{"start": 0, "end": 3, "label": "PERS"}]}'

# Ours and Prodigy's, then those of doccano's versions and Label Studio's JSON-MIN.
_SPAN_LISTS = ("spans", "entities", "label", "labels")
_SPAN_KEYS = {"start", "end", "start_offset", "end_offset", "label", "labels"}
_SPAN_KEYS |= {"score", "kb_id", "answer"}
# In these views, Prodigy asks whether the spans shown are right, and nothing more.
_BINARY_VIEWS = ("ner", "spans")


def parse_record(fields: dict[str, Any], origin: str, source: Source) -> Record | None:
    """The record, or None if its annotator set it aside."""
    text = checked_text(fields.get("text", fields.get("data")), fields, origin)
    if not source.labelled:
        return Record(text, complete=False, origin=origin, fields=fields)
    key = next((key for key in _SPAN_LISTS if key in fields), None)
    # Prodigy and Label Studio leave the list out where nothing was marked.
    if key is None and not {"answer", "annotation_id"} & fields.keys():
        raise _lacks("a 'spans' list (empty, if there is no entity)", fields, origin)
    entries = _entries(fields[key] if key else [], f"{origin}: '{key}'")
    answer, view = fields.get("answer"), fields.get("_view_id")
    is_binary = view in _BINARY_VIEWS or (
        answer == "reject" and view is None and len(entries) == 1
    )
    if answer == "ignore" or (answer == "reject" and not is_binary):
        source.notes.add(
            "Texts that were ignored or rejected whole are left out", origin
        )
        return None
    marked: dict[bool, list[Any]] = {
        True: [],
        False: _entries(fields.get("rejected") or [], f"{origin}: 'rejected'").copy(),
    }
    for entry in entries:
        own = entry.get("answer", answer) if isinstance(entry, dict) else answer
        if own == "ignore":
            is_binary = True
        else:
            marked[own != "reject"].append(entry)
    spans, rejected = (
        parse_spans(own, text, where, source.notes, from_browser=key != "spans")
        for own, where in (
            (marked[True], f"{origin}: '{key}'"),
            (marked[False], f"{origin}: 'rejected'"),
        )
    )
    complete = parse_completeness(fields.get("complete", not is_binary), origin)
    read = {key, "rejected", "complete"} | ({"answer"} if answer == "reject" else set())
    others = {name: value for name, value in fields.items() if name not in read}
    return Record(text, spans, rejected, complete, origin, others)


def checked_text(text: Any, fields: dict[str, Any], origin: str) -> str:
    if not isinstance(text, str) and "text" in fields:
        raise InputError(
            f"{origin}: 'text' is {json.dumps(text)[:60]}. Make it a string, or remove "
            "the record."
        )
    if not isinstance(text, str):
        raise _lacks("a 'text' string", fields, origin)
    if broken := SURROGATE.search(text):
        raise InputError(
            f"{origin}: character {broken.start()} of the text is half of a "
            "surrogate pair, as when an emoji is cut in two. Remove it."
        )
    return text


def parse_spans(
    entries: Iterable[Any], text: str, where: str, notes: Notes, *, from_browser: bool
) -> tuple[Mention, ...]:
    """Check spans. Those that quote nothing are recounted only if `from_browser`."""
    quoted = [span for entry in entries for span in _quoted(entry, where)]
    spans = checked(text, quoted, notes)
    if all(x.text is None for x in quoted) and (
        counting := browser_counting(text, spans)
    ):
        if from_browser:
            notes.add(f"Offsets that were counted {counting} are mended", where)
            return tuple(map(recounter(text, counting), spans))
        notes.add(
            f"Offsets seem to be counted {counting}, and are left as they are. Give "
            "each span its 'text', and they will be mended",
            where,
        )
    return tuple(spans)


def parse_completeness(value: Any, origin: str) -> Completeness:
    if isinstance(value, bool):
        return value
    if isinstance(value, list | tuple) and all(isinstance(v, str) for v in value):
        return frozenset(label.strip() for label in value) or False
    raise InputError(
        f"{origin}: 'complete' is {value!r}. Make it true, false or the list of the "
        "labels that are fully marked in this text."
    )


def _lacks(what: str, fields: dict[str, Any], origin: str) -> InputError:
    return InputError(
        f"{origin}: the record needs {what}. Its keys are {list(fields)}. "
        f"Write it like this: {SHAPE}"
    )


def _entries(value: Any, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{where} is not a list. Write it like this: {SHAPE}")
    return value


def _quoted(entry: Any, where: str) -> Iterator[Quoted]:
    """A span for each label of an entry, which is an object or [start, end, label]."""
    values = entry if isinstance(entry, dict) else {}
    if isinstance(entry, list):
        values = dict(zip(("start", "end", "label"), entry, strict=False))
    start, end = (
        _offset(values.get(key, values.get(f"{key}_offset")))
        for key in ("start", "end")
    )
    labels = values.get("labels")
    score, identifier, words = map(values.get, ("score", "kb_id", "text"))
    for label in (
        labels if labels and isinstance(labels, list) else [values.get("label")]
    ):
        label = label.strip() if isinstance(label, str) else ""
        if start is None or end is None or not label or SURROGATE.search(label):
            raise InputError(
                f"{where} holds {json.dumps(entry)[:200]}. Each span needs whole "
                f"numbers for 'start' and 'end', and a name for 'label': {SHAPE}"
            )
        span = Mention(
            start,
            end,
            label,
            float(score)
            if isinstance(score, int | float) and 0 <= score <= 1
            else None,
            SURROGATE.sub("\ufffd", str(identifier or "")),
            {key: value for key, value in values.items() if key not in _SPAN_KEYS},
        )
        yield Quoted(span, words if isinstance(words, str) else None, where)


def _offset(value: Any) -> int | None:
    """Spreadsheets and data frames export 12 as 12.0 or "12"."""
    digits = str(value).removesuffix(".0")
    is_whole = digits.removeprefix("-").isdecimal() and len(digits) < 20
    return int(digits) if is_whole else None
