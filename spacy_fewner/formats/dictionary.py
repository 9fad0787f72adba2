"""Read a dictionary from any file or folder, and write the plain one."""

from pathlib import Path
from unicodedata import normalize

from ..errors import InputError
from ..records import Dictionary, quote
from .cells import WORKBOOKS
from .folders import JSON, PLAIN, sources_in
from .labels import LabelSpellings
from .lines import format_suffix, read_lines
from .name_tables import read_names
from .notes import Notes, reported
from .ruler import read_patterns
from .source import ORDINARY, Layout, Source
from .spreadsheets import write_table
from .tables import DELIMITED, read_tables
from .verdicts import DISPUTED, HEADINGS, answered_rows

MAX_TERMS = 5_000_000
MAX_TERM_CHARACTERS = 1000

_SUFFIXES = (*DELIMITED, *WORKBOOKS, *JSON, *PLAIN, ".lst", ".list", ".dic", ".dict")


def read_dictionary(
    path: Path,
    *,
    layout: Layout = ORDINARY,
    notes: Notes | None = None,
    spellings: LabelSpellings | None = None,
) -> Dictionary:
    """Read tables, workbooks, lists of a name a line, and spaCy's ruler patterns."""
    dictionary = Dictionary()
    # One object for each label, however many rows repeat it.
    labels: dict[str, str] = {}
    spellings = spellings or LabelSpellings()
    with reported(notes) as notes:
        for source in sources_in(path, _SUFFIXES, layout=layout, notes=notes):
            read = read_patterns if format_suffix(source.path) in JSON else read_names
            for origin, term, label, identifier in read(source):
                if not (label and 0 < len(term) <= MAX_TERM_CHARACTERS) or (
                    len(dictionary.terms) == MAX_TERMS
                ):
                    raise _unfit(term, label, origin)
                if label not in labels:
                    labels[label] = normalize("NFC", label)
                    spellings.check(labels[label], origin)
                dictionary.add(normalize("NFC", term), labels[label], identifier)
    if not dictionary.terms:
        raise InputError(f"{path}: no rows with a name. Add the names.")
    return dictionary


def _unfit(term: str, label: str, origin: str) -> InputError:
    if term and label:
        return InputError(
            f"{origin}: past the limit of {MAX_TERMS:,} terms of "
            f"{MAX_TERM_CHARACTERS:,} characters. Shorten the term or the list."
        )
    lack = f"no label for {quote(term)}" if term else "no term"
    return InputError(
        f"{origin}: the row has {lack}. Fill in both columns, or remove the row."
    )


def write_dictionary(path: Path, dictionary: Dictionary) -> None:
    rows = zip(dictionary.terms, dictionary.labels, dictionary.identifiers, strict=True)
    write_table(path, {"term": 40, "label": 14, "id": 24}, rows)


def read_exclusions(path: Path) -> list[str]:
    """Read a term a line or, from a review sheet, the disputed terms that got a no."""
    source = Source(path, path.name, True, ORDINARY, Notes())
    tables = list(read_tables(source, HEADINGS))
    sheets = [t for t in tables if {"verdict", "term", "reason"} <= t.columns.keys()]
    if sheets:
        return [
            cells[table.columns["term"][0]].strip()
            for table in sheets
            for _, cells, is_right in answered_rows(table, source)
            if not is_right and cells[table.columns["reason"][0]] == DISPUTED
        ]
    if format_suffix(path) in WORKBOOKS:
        return read_dictionary(path).terms
    return [line.strip() for _, line in read_lines(path) if line.strip()]
