"""Read any supported file or folder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..records import Record
from .brat import partner, read_brat
from .conll import read_conll
from .docbin import read_docbin
from .folders import input_files, sources_in
from .jsonl import read_json
from .labels import LabelSpellings
from .markup.inline import read_xml
from .notes import Notes, reported
from .plain import read_plain
from .pubtator import read_pubtator
from .recognising import FORMATS, format_of
from .source import ORDINARY, Layout, Source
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
        sources = sources_in(
            path, [*FORMATS], layout=layout, notes=notes, spans_key=spans_key
        )
        files = _recognised(sources)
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
) -> Iterator[Record]:
    """Read records for their text alone."""
    with reported(notes) as notes:
        sources = sources_in(
            path,
            [*FORMATS],
            layout=layout,
            notes=notes,
            labelled=False,
            by_line=by_line,
        )
        for source, name in _recognised(sources):
            if name == "typed" and not layout.format:
                notes.add(
                    "Marks like [[Poissy|LOC]] are taken out, but not with --from text",
                    str(source.path),
                )
            yield from _READERS[name](source)


def _recognised(sources: list[Source]) -> list[tuple[Source, str]]:
    """Each source with its format. A brat document counts once, as its text."""
    paths = {source.path for source in sources}
    files = [
        (source, format_of(source))
        for source in sources
        if source.path.suffix.lower() != ".ann" or partner(source.path) not in paths
    ]
    if unknown := {name for _, name in files} - _READERS.keys():
        raise InputError(
            f"--from is {unknown.pop()!r}. Give one of {', '.join(_READERS)}."
        )
    return files


def check_apart(source: Path, output: Path | None) -> None:
    """Refuse to write over one of the files that are being read."""
    files = input_files(source)
    if source.suffix.lower() == ".ann" and partner(source).exists():
        files.append(partner(source))
    if output and output.exists() and any(map(output.samefile, files)):
        raise InputError(
            f"{output} is also an input, and what it holds would be lost. "
            "Give another name for the output."
        )
