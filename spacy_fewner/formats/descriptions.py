"""What the user says that each label means."""

from collections.abc import Collection
from pathlib import Path

from ..errors import InputError
from .cells import WORKBOOKS
from .folders import PLAIN, sources_in
from .notes import reported
from .source import ORDINARY
from .tables import DELIMITED, read_tables

_HEADINGS = {
    "label": ["label", "type", "tag", "category"],
    "meaning": ["name", "description", "definition", "meaning"],
}


def read_descriptions(path: Path, labels: Collection[str]) -> dict[str, list[str]]:
    """Each label's phrases, from a table's `name` and `description` columns."""
    spellings = {label.casefold(): label for label in labels}
    phrases: dict[str, list[str]] = {}
    with reported(None) as notes:
        suffixes = (*DELIMITED, *WORKBOOKS, *PLAIN)
        for source in sources_in(path, suffixes, layout=ORDINARY, notes=notes):
            for table in read_tables(source, _HEADINGS):
                if table.columns.keys() != _HEADINGS.keys():
                    raise InputError(
                        f"{table.origin(1)}: no header with the columns 'label' and "
                        "'description'. Add or rename the headings."
                    )
                for number, cells in table.rows():
                    given = cells[table.columns["label"][0]].strip()
                    if not (label := spellings.get(given.casefold())):
                        raise InputError(
                            f"{table.origin(number)}: the label {given!r} is not among "
                            f"{sorted(labels)}. Correct it, or remove the row."
                        )
                    own = (cells[column].strip() for column in table.columns["meaning"])
                    phrases.setdefault(label, []).extend(filter(None, own))
    return phrases
