"""The review sheet: a row for each name, which a person answers with yes or no."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..records import Mention, Record, quote
from .source import ORDINARY, Source
from .spreadsheets import write_table
from .tables import Table, read_tables

CONTEXTS = 3
NEW, DISPUTED = "new", "disputed"
HEADINGS = {role: [role] for role in ("verdict", "term", "label", "reason", "context")}

_WIDTHS = {"verdict": 10, "term": 28, "label": 14, "reason": 10, "count": 8, "score": 8}
_WIDTHS |= {f"context {number + 1}": 60 for number in range(CONTEXTS)}
_VERDICTS = {
    **dict.fromkeys(("yes", "y", "true", "1", "ok", "accept", "oui", "ja", "sí"), True),
    **dict.fromkeys(("no", "n", "false", "0", "reject", "non", "nein", "nee"), False),
}
_MARKED = re.compile("([^⟦⟧]*)⟦([^⟦⟧]+)⟧([^⟦⟧]*)")
_OUR_BRACKETS = str.maketrans("⟦⟧", "[]")


class Question(NamedTuple):
    """Is `term` a `label`? A context is the text before it, its own and that after."""

    term: str
    label: str
    reason: str
    mentions: int
    score: float
    contexts: Sequence[tuple[str, str, str]]


def write_questions(path: Path, questions: Iterable[Question]) -> None:
    rows = (
        [
            None,
            question.term.translate(_OUR_BRACKETS),
            *(question.label, question.reason, question.mentions),
            round(question.score, 2),
            *(
                "{}⟦{}⟧{}".format(*(part.translate(_OUR_BRACKETS) for part in context))
                for context in question.contexts
            ),
        ]
        for question in questions
    )
    write_table(path, _WIDTHS, rows, choices=("yes", "no"))


def answered_rows(
    table: Table, source: Source
) -> Iterator[tuple[int, list[str], bool]]:
    """The number, cells and verdict of each row that has a verdict."""
    column = table.columns["verdict"][0]
    for number, cells in table.rows():
        word = cells[column].strip().lower()
        if not word:
            source.notes.add(
                "Rows without a verdict are left out", table.origin(number)
            )
        elif word in _VERDICTS:
            yield number, cells, _VERDICTS[word]
        else:
            raise InputError(
                f"{table.origin(number)}: the verdict is {quote(cells[column])}. Write "
                "yes or no. For another label, change that cell and write yes."
            )


def read_verdicts(source: Source) -> Iterator[Record]:
    """A partly marked record for each context, whose span is right or rejected."""
    # The sheet's headings are ours, whatever --column says of the user's own tables.
    for table in read_tables(replace(source, layout=ORDINARY), HEADINGS, prose=True):
        if not {"verdict", "term", "label", "context"} <= table.columns.keys():
            raise InputError(
                f"{source.path}: a table gives examples only if it is the sheet that "
                "`fewner review` wrote, with its header, or a TSV of tokens and "
                "tags. Give names as --dictionary, and raw texts as --texts."
            )
        for number, cells, is_right in answered_rows(table, source):
            origin = table.origin(number)
            term, label = (
                cells[table.columns[role][0]].strip() for role in ("term", "label")
            )
            if not (term and label):
                raise InputError(
                    f"{origin}: the row has no term or no label. Fill it in."
                )
            for column in table.columns["context"]:
                if cells[column].strip():
                    text, start, end = _locate(term, cells[column], origin)
                    spans = (Mention(start, end, label),)
                    right, wrong = (spans, ()) if is_right else ((), spans)
                    yield Record(text, right, wrong, complete=False, origin=origin)


def _locate(term: str, context: str, origin: str) -> tuple[str, int, int]:
    """The context's text, and the place of the term, which may be corrected."""
    if marked := _MARKED.fullmatch(context):
        text = "".join(marked.groups())
        start, end = marked.end(1), marked.end(2) - 1
        words = r"\s+".join(map(re.escape, term.split()))
        found = re.finditer(f"(?=({words}))", text, re.IGNORECASE)
        places = [x.span(1) for x in found if x.start(1) < end and start < x.end(1)]
        if places:
            return text, *min(places, key=lambda place: abs(place[0] - start))
    raise InputError(
        f"{origin}: {quote(term)} is not at the ⟦mark⟧ of {quote(context)}. "
        "Spell the term as the context does, or empty that context's cell."
    )
