"""Write a table that a spreadsheet can open, and in which text stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter

from ..errors import InputError
from .files import new_file, write_text
from .lines import format_suffix

SPREADSHEETS = (".csv", ".tsv", ".xlsx")

Cell = str | float | None

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def write_table(
    path: Path,
    widths: Mapping[str, int],
    rows: Iterable[Sequence[Cell]],
    *,
    choices: Sequence[str] = (),
) -> None:
    """`widths` has each heading's width. `choices` are offered in the first column."""
    suffix = format_suffix(path)
    if suffix not in SPREADSHEETS:
        raise InputError(f"{path}: a table is written as {', '.join(SPREADSHEETS)}.")
    if suffix == ".xlsx":
        _write_workbook(path, widths, rows, choices)
        return
    with write_text(path) as file:
        # Without the mark, Excel takes the file for Windows-1252.
        file.write("\ufeff")
        writer = csv.writer(file, delimiter="," if suffix == ".csv" else "\t")
        writer.writerow(widths)
        writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps it from being run as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _write_workbook(
    path: Path,
    widths: Mapping[str, int],
    rows: Iterable[Sequence[Cell]],
    choices: Sequence[str],
) -> None:
    with new_file(path) as draft, xlsxwriter.Workbook(draft) as workbook:
        sheet = workbook.add_worksheet()
        # As text, a name that is typed over does not turn into a date.
        text = workbook.add_format(
            {"num_format": "@", "text_wrap": True, "valign": "top"}
        )
        number = workbook.add_format({"valign": "top"})
        for column, width in enumerate(widths.values()):
            sheet.set_column(column, column, width, text)
        sheet.write_row(0, 0, list(widths), workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        last = 0
        for last, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if _write_cell(sheet, last, column, cell, number):
                    raise InputError(
                        f"{path}, row {last + 1}: past Excel's limit of 1,048,576 rows "
                        "or 32,767 characters in a cell. Write .csv instead."
                    )
        sheet.autofilter(0, 0, last, len(widths) - 1)
        if choices and last:
            sheet.data_validation(
                1, 0, last, 0, {"validate": "list", "source": [*choices]}
            )


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, number: Any) -> Any:
    """Returns XlsxWriter's status, which is 0 for success."""
    if cell is None or cell == "":
        return 0
    if not isinstance(cell, str):
        return sheet.write_number(row, column, cell, number)
    return sheet.write_string(row, column, cell)
