"""Spans typed into the text, a record a line: [[Jehan de [[Poissy|LOC]]|PERS]]."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..nesting import crossing_pair, outer_first
from ..records import MAX_SPAN_DEPTH, Mention, Record, quote, too_deep
from .edges import trimmed
from .files import write_text
from .lines import check_line, unchecked_lines
from .source import Source

CLOSING = re.compile(r"\|([^\[\]|\n]*)\]\]")

_MARK = re.compile(rf"\\([\\\[\]|])|(\[\[)|{CLOSING.pattern}|\]\]")
_SPECIAL = re.compile(r"[\\\[\]|]")
_SHAPE = "Mark a name like this, on one line: [[Jehan de [[Poissy|LOC]]|PERS]]"


def read_typed(source: Source) -> Iterator[Record]:
    for number, (origin, line) in enumerate(unchecked_lines(source.path), 1):
        with source.one_document():
            check_line(origin, line)
            if line.strip():
                text, spans = parse_typed(line.rstrip("\r\n"), origin)
                yield source.record(text, spans, origin, line=number)


def parse_typed(line: str, origin: str) -> tuple[str, list[Mention]]:
    """The line without its marks, and the spans that they make."""
    parts: list[str] = []
    opened: list[tuple[int, int]] = []
    closed = []
    position = length = 0
    for mark in _MARK.finditer(line):
        escaped, opening, label = mark.groups()
        is_text = mark[0] == "]]" and not opened
        parts.append(line[position : mark.start()] + (escaped or "]]" * is_text))
        position, length = mark.end(), length + len(parts[-1])
        if opening:
            opened.append((length, position))
            if len(opened) > MAX_SPAN_DEPTH:
                raise too_deep(origin)
        elif not (escaped or is_text):
            if not (opened and label and label.strip()):
                problem = "has no label" if opened else "has no [[ before it"
                words = quote(line[max(position - 40, 0) : position])
                raise InputError(f"{origin}: the ]] of {words} {problem}. {_SHAPE}")
            start, column = opened.pop()
            closed.append((Mention(start, length, label.strip()), line[column] == "["))
    if opened:
        words = quote(line[opened[-1][1] - 2 :])
        raise InputError(f"{origin}: the [[ of {words} is not closed. {_SHAPE}")
    text = "".join(parts) + line[position:]
    spans = []
    for span, follows_bracket in closed:
        inside = text[span.start : span.end]
        if not inside.strip():
            raise InputError(f"{origin}: a {span.label} mark holds no text. {_SHAPE}")
        # In [[[Jehan|PERS]]], the editor's bracket stands outside the name.
        if follows_bracket and inside.startswith("[") and "]" not in inside[1:]:
            span = span.moved(span.start + (inside != "["), span.end)
        spans.append(trimmed(span, text))
    return text, spans


def write_typed(path: Path, records: Iterable[Record]) -> None:
    with write_text(path) as file:
        file.writelines(format_typed(record) + "\n" for record in records)


def format_typed(record: Record) -> str:
    text, spans = record.text, outer_first(record.spans)
    if problem := _unfit(record):
        raise InputError(
            f"{record.origin}: the typed form cannot hold {problem}. Write JSONL."
        )
    # At one place, inner spans close first, and outer ones open first.
    marks = [(span.start, i + 1, "[[") for i, span in enumerate(spans)]
    marks += [(span.end, -i, f"|{span.label}]]") for i, span in enumerate(spans)]
    parts, position = [], 0
    for offset, _, mark in [*sorted(marks), (len(text), 0, "")]:
        parts += [_SPECIAL.sub(r"\\\g<0>", text[position:offset]), mark]
        position = offset
    return "".join(parts)


def _unfit(record: Record) -> str:
    if not record.text.strip() or re.search("[\r\n]|^\ufeff", record.text):
        return "a text that is not one line of words"
    if pair := crossing_pair(record.spans):
        return f"{' and '.join(map(record.quote, pair))}, which cross"
    for span in record.spans:
        if _SPECIAL.search(span.label) or not span.label.isprintable():
            return f"the label {span.label!r}"
    return ""
