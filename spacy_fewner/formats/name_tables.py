"""A table or list of names, under the user's own headings."""

import re
from collections.abc import Iterator

from ..errors import InputError
from ..records import quote
from .cells import DateCell
from .source import Source
from .tables import Table, no_header, read_tables
from .verdicts import answered_rows

_HEADINGS = {
    "term": """term terms name names preferredlabel preflabel preferredname
    preferredterm headword entity pattern nom naam nombre nome terme begriff имя
    название toponym placename approvedsymbol symbol title""",
    "label": """label type entitytype category class kind tag categorie kategorie
    categoria typ tipo soort тип""",
    "variants": """variants variant synonyms synonym exactsynonyms aliases alias
    altlabel altlabels alternatenames alternativenames othernames spellings
    aliassymbols variantes varianten varianti synonymes synonyme graphies варианты""",
    "id": "id identifier kb_id identifiant uri iri classid ref wikidata qid curie",
    "verdict": "verdict",
}
_BETWEEN_NAMES = re.compile(r"[;|]")
_BETWEEN_VARIANTS = re.compile(r"[;|\r\n]")

# The origin, the term, the label and the identifier.
Entry = tuple[str, str, str, str]


def read_names(source: Source) -> Iterator[Entry]:
    headings = {role: own.split() for role, own in _HEADINGS.items()}
    tables = list(read_tables(source, headings))
    for table in tables:
        columns = table.columns
        # In an ontology, the label is what a thing is called.
        headed = [table.header[i].lower() for i in columns.get("label", ())]
        if "term" not in columns and headed[:1] == ["label"] and len(columns) > 1:
            columns["term"] = [columns["label"].pop(0)]
    has_header = any("term" in table.columns for table in tables)
    for table in tables:
        if "term" in table.columns:
            yield from _entries(table, source)
        elif has_header:
            source.notes.add(
                "Sheets with no column of names are passed over", table.origin(1)
            )
        else:
            yield from _listed(table, source)


def _listed(table: Table, source: Source) -> Iterator[Entry]:
    for number, cells in table.rows():
        term, *others = filter(str.strip, cells)
        if others or table.header:
            needed = "the columns 'term' and 'label'"
            raise no_header(table, needed, "term", (number, cells))
        if _is_text(term, table.origin(number), source):
            yield table.origin(number), term.strip(), table.name, ""


def _entries(table: Table, source: Source) -> Iterator[Entry]:
    firsts = {role: own[0] for role, own in table.columns.items() if own}
    term, label, identifier = firsts["term"], firsts.get("label"), firsts.get("id")
    variants = table.columns.get("variants", [])
    if label is None:
        _note_unread(table, source)
    # Under our own heading, a cell is one name, whatever it holds.
    is_one_name = table.header[term].lower() == "term"
    rows = table.rows()
    if "verdict" in table.columns:
        rows = (
            (n, cells)
            for n, cells, is_right in answered_rows(table, source)
            if is_right
        )
    for number, cells in rows:
        kind = table.name if label is None else cells[label].strip()
        key = "" if identifier is None else cells[identifier].strip()
        if not cells[term].strip():
            raise InputError(
                f"{table.origin(number)}: the row has no term. Fill it in, or remove "
                "the row."
            )
        # The plain table, which may have millions of rows, takes a short cut.
        if is_one_name and not variants and not isinstance(cells[term], DateCell):
            yield table.origin(number), cells[term].strip(), kind, key
            continue
        origin = table.origin(number)
        names: list[str] = []
        if _is_text(cell := cells[term], origin, source):
            names = [cell] if is_one_name else _BETWEEN_NAMES.split(cell)
        for column in variants:
            if _is_text(cell := cells[column], origin, source):
                names += (parts := _BETWEEN_VARIANTS.split(cell))
                if len(parts) == 1 and "," in cell:
                    source.notes.add(
                        "Commas do not separate variants, as ; and | do",
                        f"{origin}: {quote(cell)}",
                    )
        for name in dict.fromkeys(filter(None, map(str.strip, names))):
            yield origin, name, kind, key


def _note_unread(table: Table, source: Source) -> None:
    read = {column for own in table.columns.values() for column in own}
    if unread := [
        name for i, name in enumerate(table.header) if name and i not in read
    ]:
        source.notes.add(
            "With no column headed 'label', names take the name of their file or sheet",
            f"{source.path}: {table.name!r}. Its other columns are {', '.join(unread)}",
        )


def _is_text(cell: str, origin: str, source: Source) -> bool:
    if isinstance(cell, DateCell):
        source.notes.add(
            "Names that the spreadsheet turned into dates are left out. Type them "
            "again in cells that are formatted as text",
            f"{origin}: {cell}",
        )
    return not isinstance(cell, DateCell)
