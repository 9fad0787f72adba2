"""Convert records or a dictionary from one format to another."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..formats.dictionary import read_dictionary, write_dictionary
from ..formats.reading import check_apart, read_labelled, read_texts
from ..formats.source import ORDINARY, Layout
from ..formats.writing import output_format, write_records
from ..records import Record


def convert(
    source: Path,
    output: Path,
    *,
    spans_key: str = "sc",
    partial: bool = False,
    labelled: bool = True,
    keep: Collection[str] = (),
    layout: Layout = ORDINARY,
    to: str | None = None,
) -> int:
    """Check and write the records, with only the labels in `keep`, and count them."""
    check_apart(source, output)
    name = output_format(output, to)
    records = list(
        read_labelled(source, spans_key=spans_key, partial=partial, layout=layout)
        if labelled
        else read_texts(source, layout=layout)
    )
    if not records:
        raise InputError(f"{source}: it has no record to write. Check the file.")
    if keep:
        records = _with_only(keep, records)
    predicted = not labelled or any(
        s.score is not None for r in records for s in r.spans
    )
    write_records(output, records, name, spans_key=spans_key, predicted=predicted)
    return len(records)


def convert_dictionary(source: Path, output: Path, *, layout: Layout = ORDINARY) -> int:
    """Write the plain table of terms, labels and identifiers, and count its rows."""
    check_apart(source, output)
    dictionary = read_dictionary(source, layout=layout)
    write_dictionary(output, dictionary)
    return len(dictionary.terms)


def _with_only(labels: Collection[str], records: list[Record]) -> list[Record]:
    present = {span.label for record in records for span in record.spans}
    if absent := sorted(set(labels) - present):
        raise InputError(
            f"--keep names {absent}, but the labels are {sorted(present)}. "
            "Correct the spelling."
        )
    return [
        replace(
            record,
            spans=tuple(span for span in record.spans if span.label in labels),
            rejected=tuple(span for span in record.rejected if span.label in labels),
        )
        for record in records
    ]
