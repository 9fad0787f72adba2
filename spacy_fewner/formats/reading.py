"""Read any supported file or folder, choosing the format by suffix."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..records import Record
from .docbin import read_docbin
from .files import format_suffix
from .jsonl import read_jsonl
from .labels import LabelSpellings
from .plain import read_plain

_JSONL = (".jsonl", ".ndjson", ".json")
_DOCBIN = (".spacy",)
_PLAIN = (".txt", ".text")


def read_labelled(
    path: Path, *, spans_key: str = "sc", partial: bool = False
) -> Iterator[Record]:
    """Read annotated records. With `partial`, none counts as wholly marked."""
    spellings = LabelSpellings()
    for file in input_files(path):
        if format_suffix(file) in _PLAIN:
            raise InputError(
                f"{file}: plain text has no spans. Give labelled examples as JSONL "
                "(.jsonl) or as a DocBin (.spacy)."
            )
        if format_suffix(file) in _DOCBIN:
            records = read_docbin(file, spans_key=spans_key)
        else:
            records = read_jsonl(file, labelled=True)
        for record in records:
            for span in (*record.spans, *record.rejected):
                spellings.check(span.label, record.origin)
            is_doubted = partial and record.complete is True
            yield replace(record, complete=False) if is_doubted else record


def read_texts(path: Path, *, by_line: bool = False) -> Iterator[Record]:
    """Read records for their text alone."""
    for file in input_files(path):
        if format_suffix(file) in _PLAIN:
            name = file.relative_to(path) if path.is_dir() else file.name
            yield from read_plain(file, name=str(name), by_line=by_line)
        elif format_suffix(file) in _DOCBIN:
            yield from read_docbin(file, spans_key=None)
        else:
            yield from read_jsonl(file, labelled=False)


def input_files(path: Path) -> list[Path]:
    """The file itself, or all that are visible below a folder, in order of name."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    files = [path]
    if path.is_dir():
        files = sorted(
            file
            for file in path.rglob("*")
            if file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        )
    if not files:
        raise InputError(f"{path}: the folder is empty. Check the path.")
    for file in files:
        if format_suffix(file) not in _JSONL + _DOCBIN + _PLAIN:
            raise InputError(
                f"{file}: unknown format. Files must end in .jsonl, .spacy or .txt "
                "(or .jsonl.gz, .txt.gz): rename this one, or move it elsewhere."
            )
    return files


def check_apart(source: Path, output: Path | None) -> None:
    """Refuse to write over one of the files that are being read."""
    files = input_files(source)
    if output and output.exists() and any(map(output.samefile, files)):
        raise InputError(
            f"{output} is also an input, and what it holds would be lost. "
            "Give another name for the output."
        )
