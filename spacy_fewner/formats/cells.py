"""The rows of a CSV or TSV file, or of a workbook's sheets, as cells of text."""

import csv
import datetime
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import InputError
from ..records import MAX_TEXT_CHARACTERS
from .lines import check_line, unchecked_lines
from .source import Source

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_WORKBOOK_BYTES = 1_000_000_000

_BROKEN_ZIP = (zipfile.BadZipFile, NotImplementedError, UnicodeError)

# A row's number, from 1, and its cells.
Row = tuple[int, list[str]]


class DateCell(str):
    """A date, which is what a spreadsheet makes of a name such as SEPT2."""


class _UnendedRowError(InputError):
    """It is unknown where the row ends, so no row below it can be trusted."""


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Yield the name and rows of each sheet that holds anything."""
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = [
                workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            ]
    except (CalamineError, OSError, *_BROKEN_ZIP) as error:
        raise InputError(
            f"{path}: cannot open the workbook ({error}). Save it again as .xlsx, "
            ".ods or .csv, with no password and no stray cell far from the table."
        ) from None
    for sheet in sheets:
        if sheet.height:
            rows = (list(map(_as_text, row)) for row in sheet.iter_rows())
            yield sheet.name, enumerate(rows, 1)


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path}: unzipped, it is larger than the limit of "
                f"{MAX_WORKBOOK_BYTES:,} bytes. Save it as .csv, which has none."
            )


def _as_text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return DateCell(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def read_delimited(
    source: Source, separator: str, *, after: int, prose: bool
) -> Iterator[Row]:
    """Yield the rows below line `after`. `prose` may have line ends within a cell."""
    csv.field_size_limit(MAX_TEXT_CHARACTERS)
    lines = enumerate(unchecked_lines(source.path), 1)
    for _, (origin, line) in islice(lines, after):
        check_line(origin, line)
    following = (line for _, (_, line) in lines)
    for number, (origin, line) in lines:
        try:
            if '"' in line:
                cells = _quoted_row(origin, line, following, separator, prose)
            else:
                cells = line.rstrip("\r\n").split(separator)
            check_line(origin, separator.join(cells))
        except _UnendedRowError:
            raise
        except InputError as fault:
            source.hand_over(fault)
        else:
            yield number, cells


def _quoted_row(
    origin: str, line: str, following: Iterator[str], separator: str, prose: bool
) -> list[str]:
    # In a TSV, a quotation mark is as likely to be part of the name.
    may_be_literal = separator == "\t" and (not prose or line.count('"') % 2 == 0)
    lines = chain([line], () if may_be_literal and separator in line else following)
    rows = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(rows)
    except csv.Error as error:
        if may_be_literal and rows.line_num == 1:
            return line.rstrip("\r\n").split(separator)
        raise (InputError if rows.line_num == 1 else _UnendedRowError)(
            f"{origin}: broken quoting ({error}). Put the whole cell in double quotes, "
            "and double those within it."
        ) from None
