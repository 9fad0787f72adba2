"""Read any supported file or folder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Record
from .brat import partner, read_brat
from .conll import read_conll
from .docbin import read_docbin
from .folders import check_exists, input_files, sources_in
from .jsonl import read_json
from .labels import LabelSpellings
from .markup.inline import read_xml
from .notes import Notes, reported
from .plain import read_plain
from .pubtator import read_pubtator
from .recognising import FORMATS, format_of
from .source import ORDINARY, Layout, OnFault, Source
from .tables import read_text_column
from .typed import read_typed
from .verdicts import read_verdicts
from .webanno import read_webanno
from .xmi import read_xmi

__all__ = ["check_apart", "input_files", "read_labelled", "read_texts"]

_READERS: dict[str, Callable[[Source], Iterator[Record]]] = {
    "json": read_json,
    "docbin": read_docbin,
    "conll": read_conll,
    "brat": read_brat,
    "xml": read_xml,
    "webanno": read_webanno,
    "xmi": read_xmi,
    "pubtator": read_pubtator,
    "typed": read_typed,
    "table": lambda x: read_verdicts(x) if x.labelled else read_text_column(x),
    "text": read_plain,
}
_NO_SPANS = (
    "plain text has no spans. Mark them like [[Poissy|LOC]], or put brat's .ann file "
    "beside it."
)
_MARKS_TAKEN_OUT = "Marks like [[Poissy|LOC]] are taken out, but not with --from text"


def read_labelled(
    path: Path,
    *,
    spans_key: str = "sc",
    partial: bool = False,
    layout: Layout = ORDINARY,
    notes: Notes | None = None,
    spellings: LabelSpellings | None = None,
) -> Iterator[Record]:
    """Read annotated records. With `partial`, none counts as wholly marked.

    What is left out or mended goes to `notes` or, without them, into warnings.
    """
    spellings = spellings or LabelSpellings()
    with reported(notes) as notes:
        sources = _sources(path, layout, notes=notes, spans_key=spans_key)
        files = [(source, format_of(source)) for source in sources]
        if all(name == "text" for _, name in files):
            raise InputError(f"{files[0][0].path}: {_NO_SPANS}")
        for source, name in files:
            if name == "text":
                notes.add("Text files with no spans are passed over", str(source.path))
                continue
            for record in _READERS[name](source):
                for span in (*record.spans, *record.rejected):
                    spellings.check(span.label, record.origin)
                is_doubted = partial and record.complete is True
                yield replace(record, complete=False) if is_doubted else record


def read_texts(
    path: Path,
    *,
    by_line: bool = False,
    layout: Layout = ORDINARY,
    notes: Notes | None = None,
    on_fault: OnFault | None = None,
) -> Iterator[Record]:
    """Read records for their text alone.

    With `on_fault`, a bad line, row, sentence or file of a folder is handed to it, and
    reading goes on. A fault of the whole input is raised all the same.
    """
    with reported(notes) as notes:
        for source in _sources(
            path,
            layout,
            notes=notes,
            labelled=False,
            by_line=by_line,
            on_fault=on_fault,
        ):
            with source.whole_file():
                name = format_of(source)
                if name == "typed" and not layout.format:
                    notes.add(_MARKS_TAKEN_OUT, str(source.path))
                yield from _READERS[name](source)


def _sources(path: Path, layout: Layout, **settings: Any) -> Iterator[Source]:
    """The files to read. A brat document counts once, as its text."""
    if layout.format and layout.format not in _READERS:
        raise InputError(
            f"--from is {layout.format!r}. Give one of {', '.join(_READERS)}."
        )
    for source in sources_in(path, [*FORMATS], layout=layout, **settings):
        is_spans = source.in_folder and source.path.suffix.lower() == ".ann"
        if not (is_spans and partner(source.path).is_file()):
            yield source


def check_apart(source: Path, output: Path | None) -> None:
    """Refuse to write over one of the files that are being read."""
    check_exists(source)
    if output is None or not output.exists():
        return
    files = input_files(source)
    if source.suffix.lower() == ".ann" and partner(source).exists():
        files.append(partner(source))
    if any(map(output.samefile, files)):
        raise InputError(
            f"{output} is also an input, and what it holds would be lost. "
            "Give another name for the output."
        )
