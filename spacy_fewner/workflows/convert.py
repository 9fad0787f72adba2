"""Convert labelled records from one format to another."""

from pathlib import Path

from ..errors import InputError
from ..formats.docbin import write_docbin
from ..formats.files import format_suffix, write_text
from ..formats.jsonl import json_line, labelled_fields
from ..formats.reading import check_apart, read_labelled


def convert(source: Path, output: Path, *, spans_key: str, partial: bool) -> int:
    """Check and write the records, and return how many there are."""
    check_apart(source, output)
    records = list(read_labelled(source, spans_key=spans_key, partial=partial))
    if output.suffix.lower() == ".spacy":
        write_docbin(output, records, spans_key=spans_key)
    elif format_suffix(output) == ".jsonl":
        with write_text(output) as file:
            file.writelines(json_line(labelled_fields(record)) for record in records)
    else:
        raise InputError(
            f"{output}: unknown format. Name it .jsonl, .jsonl.gz or .spacy."
        )
    return len(records)
