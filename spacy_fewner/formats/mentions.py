"""A table with a row for each mention, to sort and count in a spreadsheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..nesting import outer_first
from ..records import Record
from .spreadsheets import Cell, write_table

_WIDTHS = {"record": 8, "source": 24, "start": 8, "end": 8, "term": 30, "label": 14}
_WIDTHS |= {"id": 14, "score": 8, "before": 45, "after": 45}


def write_mentions(path: Path, records: Iterable[Record]) -> None:
    write_table(path, _WIDTHS, _rows(records))


def _rows(records: Iterable[Record]) -> Iterator[list[Cell]]:
    for number, record in enumerate(records, 1):
        for span in outer_first(record.spans):
            before, term, after = record.in_context(span)
            score = None if span.score is None else round(span.score, 4)
            place: list[Cell] = [number, record.title, span.start, span.end]
            yield [*place, term, span.label, span.identifier, score, before, after]
