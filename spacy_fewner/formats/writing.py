"""Write records in any supported format."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..records import Record
from .brat import write_brat
from .conll import write_conll
from .docbin import write_docbin
from .edges import trimmed
from .files import write_text
from .jsonl import write_jsonl
from .label_studio import write_label_studio
from .lines import format_suffix
from .mentions import write_mentions
from .notes import Notes, reported
from .recognising import CONLL, XML
from .spreadsheets import SPREADSHEETS
from .typed import write_typed

_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".spacy": "docbin",
    ".json": "label-studio",
    **dict.fromkeys(CONLL, "conll"),
    ".txt": "typed",
    **dict.fromkeys(SPREADSHEETS, "mentions"),
    **dict.fromkeys(XML, "tei"),
}
_NAMES = [*dict.fromkeys(_FORMATS.values()), "brat"]


def output_format(output: Path | None, named: str | None = None) -> str:
    """The format that is named, or that of the suffix. Standard output is JSONL."""
    if named and named not in _NAMES:
        raise InputError(f"--to is {named!r}. Give one of {', '.join(_NAMES)}.")
    if output is None:
        if named not in (None, "jsonl"):
            raise InputError(f"--to {named} needs --output.")
        return "jsonl"
    if output.is_char_device() or output.is_fifo():
        return named or "jsonl"
    if name := named or _FORMATS.get(format_suffix(output)):
        return name
    raise InputError(
        f"{output}: unknown format. End the name in {', '.join(_FORMATS)}, or give "
        "--to brat or --to tei for a folder."
    )


def write_records(
    output: Path | None,
    records: Iterable[Record],
    name: str,
    *,
    spans_key: str = "sc",
    predicted: bool = False,
) -> None:
    """Write in the format `name`. Spans that are `predicted` await a person's word."""
    if output is None or name == "jsonl":
        with write_text(output) if output else nullcontext(sys.stdout) as file:
            write_jsonl(file, records)
        return
    if name == "tei":
        raise InputError(
            f"{output}: TEI is written by `fewner annotate`, which adds tags to your "
            "own file. Give another format."
        )
    if name == "docbin":
        write_docbin(output, records, spans_key=spans_key)
        return
    with reported(None) as notes:
        records = _spans_only(records, notes)
        if name == "label-studio":
            write_label_studio(output, records, predicted=predicted)
        else:
            writers = {"conll": write_conll, "brat": write_brat, "typed": write_typed}
            writers.get(name, write_mentions)(output, records)


def _spans_only(records: Iterable[Record], notes: Notes) -> Iterator[Record]:
    for record in records:
        if record.complete is not True:
            notes.add(
                "This format cannot say that a text is partly marked, or a span "
                "rejected. Read it with --partial, or write JSONL",
                record.origin,
            )
        yield replace(
            record, spans=tuple(trimmed(s, record.text) for s in record.spans)
        )
