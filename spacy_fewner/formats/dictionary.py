"""The plain dictionary: a table with `term` and `label` columns."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..records import Dictionary
from .files import read_lines
from .labels import LabelSpellings

MAX_TERMS = 5_000_000
MAX_TERM_CHARACTERS = 1000

_SEPARATORS = "\t;,|"
_REQUIRED = ("term", "label")
_IDENTIFIER_COLUMNS = ("id", "identifier", "kb_id")
_LINES_ABOVE_HEADER = 20


def read_dictionary(path: Path) -> Dictionary:
    """Read a table, with any usual separator and anything above its header."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the dictionary's path.")
    dictionary = Dictionary()
    # One object for each label, however many rows repeat it.
    labels: dict[str, str] = {}
    spellings = LabelSpellings()
    for number, term, label, identifier in _rows(path):
        if not term or not label:
            raise InputError(
                f"{path}, line {number}: the row has "
                f"{f'no label for {term[:60]!r}' if term else 'no term'}. "
                "Fill in both columns, or remove the row."
            )
        if len(term) > MAX_TERM_CHARACTERS or len(dictionary.terms) == MAX_TERMS:
            raise InputError(
                f"{path}, line {number}: past the limit of {MAX_TERMS:,} terms of "
                f"{MAX_TERM_CHARACTERS:,} characters. Shorten the term or the list."
            )
        if label not in labels:
            spellings.check(label, f"{path}, line {number}")
        dictionary.add(term, labels.setdefault(label, label), identifier)
    if not dictionary.terms:
        raise InputError(f"{path}: no rows under the header. Add the names.")
    return dictionary


def read_word_list(path: Path) -> list[str]:
    """Read an entry a line."""
    return [line.strip() for _, line in read_lines(path) if line.strip()]


def _rows(path: Path) -> Iterator[tuple[int, str, str, str]]:
    lines = enumerate((line for _, line in read_lines(path)), 1)
    separator, header = _find_header(path, lines)
    term, label = header.index("term"), header.index("label")
    identifier = next((header.index(c) for c in _IDENTIFIER_COLUMNS if c in header), -1)
    blanks = [""] * (len(header) + 1)
    for number, line in lines:
        cells = line.split(separator)
        if '"' in line:
            cells = _unquoted(line, lines, separator, f"{path}, line {number}")
        if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
            raise InputError(
                f"{path}, line {number}: the row has more columns than the header. "
                f"Put a term that holds {separator!r} in double quotes."
            )
        cells += blanks
        row = cells[term].strip(), cells[label].strip(), cells[identifier].strip()
        # Tables that were joined end to end repeat their header.
        if any(row) and (row[0].lower().strip("\ufeff"), row[1].lower()) != _REQUIRED:
            yield number, *row


def _find_header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[str, list[str]]:
    first = ""
    for number, line in lines:
        first = first or line.strip()
        for separator in _SEPARATORS:
            header = [cell.strip().strip('"').lower() for cell in line.split(separator)]
            if all(column in header for column in _REQUIRED):
                return separator, header
        if number > _LINES_ABOVE_HEADER:
            break
    raise InputError(
        f"{path}: no header with the columns 'term' and 'label'. The file begins "
        f"{first[:60]!r}. Add that header, and save the table as TSV or CSV."
    )


def _unquoted(
    line: str, rest: Iterator[tuple[int, str]], separator: str, origin: str
) -> list[str]:
    """Split a row that may be quoted as spreadsheets do, even over several lines."""
    # In a TSV, a quotation mark is as likely to be part of the name.
    may_be_literal = separator == "\t" and separator in line
    following = () if may_be_literal else (x for _, x in rest)
    try:
        return next(
            csv.reader(
                chain([line], following),
                delimiter=separator,
                strict=True,
                skipinitialspace=True,
            )
        )
    except csv.Error as error:
        if may_be_literal:
            return line.split(separator)
        raise InputError(
            f"{origin}: broken quoting ({error}). Put the whole cell in double "
            "quotes, and double those within it."
        ) from None
