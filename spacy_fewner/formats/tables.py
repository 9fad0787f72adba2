"""Tables as people keep them: find the header, and the role of each column."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError
from ..records import Record, quote
from .cells import WORKBOOKS, Row, read_delimited, read_sheets
from .lines import format_suffix, read_lines, unchecked_lines
from .source import Source
from .spreadsheets import unguarded

DELIMITED = (".csv", ".tsv", ".tab")

# For each role, the headings that a column may have, the likeliest first. The first
# role is the one that a table of one column has.
Headings = Mapping[str, Sequence[str]]

# Each with its form between cells. "Doe, Jane" is one name.
_SEPARATORS = {"|": r"\|", ",": r",\S", ";": ";", "\t": "\t"}
_HEAD_ROWS = 21
_HEAD_CHARACTERS = 10_000
_TEXT_HEADINGS = """text texte tekst texto testo текст content contents body
transcription transcript sentence abstract fulltext"""


class _Header(NamedTuple):
    """`fit` counts the roles that it names, and then its cells."""

    fit: tuple[int, int]
    number: int
    cells: list[str]


@dataclass
class Table:
    """A sheet or file. `columns` has the numbers of each role's columns, from 0."""

    name: str
    place: str
    header: list[str]
    columns: dict[str, list[int]]
    _rows: Iterator[Row]
    _source: Source
    _separator: str = ""

    def origin(self, number: int) -> str:
        return f"{self.place} {number}"

    def rows(self, *, verbatim: bool = False) -> Iterator[Row]:
        """The rows that hold anything, each at least as wide as the header.

        Unless `verbatim`, a file's cells lose the apostrophe that guards a formula.
        """
        width = len(self.header)
        repeated = [cell.lower() for cell in self.header]
        for number, cells in self._rows:
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif self._separator and "".join(cells[width:]).strip():
                self._source.hand_over(self._too_wide(number))
                continue
            # Tables that were joined end to end repeat their header.
            is_header = (
                width > 1
                and cells[1].strip().lower() == repeated[1]
                and [c.strip("\ufeff ").lower() for c in cells[:width]] == repeated
            )
            joined = "".join(cells)
            if self._separator and "'" in joined and not verbatim:
                cells = list(map(unguarded, cells))
            if joined.strip() and not is_header:
                yield number, cells

    def _too_wide(self, number: int) -> InputError:
        return InputError(
            f"{self.origin(number)}: the row has more columns than the header. Put a "
            f"cell that holds {self._separator!r} in double quotes."
        )


def read_tables(
    source: Source, headings: Headings, *, prose: bool = False
) -> Iterator[Table]:
    """Yield a file's table, or one for each sheet of a workbook."""
    path = source.path
    given = {role: x for role, x in source.layout.columns.items() if role in headings}
    taken = {_plain(heading) for own in given.values() for heading in own}
    wanted = {
        role: [_plain(x) for x in given[role]]
        if role in given
        else [x for x in map(_plain, own) if x not in taken]
        for role, own in headings.items()
    }
    if format_suffix(path) in WORKBOOKS:
        tables = _sheet_tables(source, wanted)
    else:
        tables = [_file_table(source, wanted, prose)]
    for role, names in given.items():
        if not any(role in table.columns for table in tables):
            raise InputError(
                f"{path}: no column is headed {names[0]!r}. Check --column {role}=…"
            )
    yield from tables


def read_text_column(source: Source) -> Iterator[Record]:
    """Read a text from each row. The other columns become its keys."""
    for table in read_tables(source, {"text": _TEXT_HEADINGS.split()}, prose=True):
        if "text" not in table.columns:
            raise no_header(table, "a 'text' column", "text")
        column = table.columns["text"][0]
        for number, cells in table.rows(verbatim=True):
            pairs = enumerate(zip(table.header, cells, strict=False))
            fields = {
                name: str(cell) for i, (name, cell) in pairs if name and i != column
            }
            with source.one_document():
                yield Record(
                    str(cells[column]), (), (), False, table.origin(number), fields
                )


def no_header(
    table: Table, needed: str, role: str, first: Row | None = None
) -> InputError:
    number, cells = first or next(table.rows(), (1, []))
    return InputError(
        f"{table.origin(number)}: no header with {needed}. The table begins "
        f"{quote(' '.join(table.header or cells))}. Add or rename the heading, or "
        f"give --column {role}=HEADING."
    )


def _sheet_tables(source: Source, wanted: Headings) -> list[Table]:
    path = source.path
    sheets = list(read_sheets(path))
    tables = []
    for name, rows in sheets:
        head = list(islice(rows, _HEAD_ROWS))
        _, above, header = _find_header([cells for _, cells in head], wanted)
        tables.append(
            Table(
                name if len(sheets) > 1 else path.name.split(".")[0],
                f"{path}, sheet {name!r}, row",
                header,
                _roles(header, wanted),
                chain(head[above:], rows),
                source,
            )
        )
    return tables


def _file_table(source: Source, wanted: Headings, prose: bool) -> Table:
    path = source.path
    head = [x[:_HEAD_CHARACTERS] for _, x in islice(unchecked_lines(path), _HEAD_ROWS)]
    # With a header of one column, the suffix is all that tells the separator.
    usual = "," if format_suffix(path) == ".csv" else "\t"
    found = {
        separator: _find_header(
            [next(csv.reader([x], delimiter=separator), []) for x in head], wanted
        )
        for separator in (usual, *_SEPARATORS)
    }
    separator = max(found, key=lambda separator: found[separator].fit)
    _, above, header = found[separator]
    is_list = not header and format_suffix(path) not in DELIMITED
    # A table whose header is not understood must not pass for a list of names.
    for other, pattern in _SEPARATORS.items():
        if not header and all(re.search(pattern, x) for x in head if x.strip()):
            separator, is_list = other, False
    rows = read_delimited(source, separator, after=above, prose=prose)
    if is_list:
        lines = enumerate(read_lines(path), 1)
        rows = ((number, line.rstrip().split("\t")) for number, (_, line) in lines)
    name, columns = path.name.split(".")[0], _roles(header, wanted)
    return Table(
        name,
        f"{path}, line",
        header,
        columns,
        rows,
        source,
        separator if header else "",
    )


def _find_header(head: list[list[str]], wanted: Headings) -> _Header:
    best = _Header((0, 0), 0, [])
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    for number, cells in enumerate(head, 1):
        roles = len(_roles(cells, wanted))
        if roles > 1 or (roles and _heads_alone(cells, widths[:number], wanted)):
            names = [cell.strip() for cell in cells]
            found = _Header((roles, len(cells)), number, names)
            best = found if found.fit > best.fit else best
    return best


def _heads_alone(cells: list[str], widths: list[int], wanted: Headings) -> bool:
    """Whether a row's one known word is a heading, rather than a name in a list."""
    *above, width = widths
    if width > 1:
        return max(above, default=0) < width
    is_main = _plain("".join(cells)) in next(iter(wanted.values()))
    return is_main and (not any(above) or (sum(above) == 1 and not above[-1]))


def _roles(header: Sequence[str], wanted: Headings) -> dict[str, list[int]]:
    names = [_plain(cell) for cell in header]
    # "Synonym 2" is one more column of synonyms.
    stems = [name.rstrip("0123456789") for name in names]
    columns = {
        role: [i for x in own for i in range(len(names)) if x in (names[i], stems[i])]
        for role, own in wanted.items()
    }
    return {role: own for role, own in columns.items() if own}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold())
