"""Tell which columns of a CoNLL file hold the tokens, the tags and the spacing."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, islice, zip_longest
from typing import NamedTuple

from ..errors import InputError
from ..records import MAX_SPAN_DEPTH
from .source import Source
from .tags import OUTSIDE, TAG, split_tag

# As many as there can be levels of nesting, and the tokens.
MAX_COLUMNS = MAX_SPAN_DEPTH + 1

# CoNLL-2003 has a column of phrases, in the same scheme as its entities.
_PHRASES = "NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP"
# HIPE's other columns label the same names again, more finely or by metonymy.
_HIPE_TAGS = ("NE-COARSE-LIT", "NE-NESTED")
_HIPE_LINKS = "NEL-LIT"


class Columns(NamedTuple):
    """Column numbers, from 0. Labels in `coarsened` are cut at their first dot."""

    token: int
    tags: list[int]
    has_prefixes: bool
    coarsened: int | None = None
    links: int | None = None


def tag_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns in which most cells are tags. One is always left for the tokens."""
    columns = list(map(Counter, islice(zip_longest(*rows, fillvalue=""), MAX_COLUMNS)))
    found = [
        index
        for index, counts in enumerate(columns)
        if 2 * sum(n for cell, n in counts.items() if TAG.fullmatch(cell))
        > counts.total() - counts["_"] - counts["-"] - counts[""]
    ]
    return found[1:] if len(found) == len(columns) else found


def choose_columns(
    rows: Sequence[Sequence[str]], header: Sequence[str], source: Source
) -> Columns:
    if any(len(row) > MAX_COLUMNS for row in rows):
        raise InputError(
            f"{source.path}: past the limit of {MAX_COLUMNS} columns. Put a token and "
            "its tags on each line."
        )
    found = tag_columns(rows)
    given = {
        role: [
            _number(name, header, source)
            for name in source.layout.columns.get(role, ())
        ]
        for role in ("token", "tags")
    }
    if rows and not (found or given["tags"]):
        raise InputError(
            f"{source.path}: no column holds tags such as B-LOC and O. Put a token "
            "and its tag on each line, or name the column, as in --column tags=2."
        )
    (token, *_) = given["token"] or [_token_column(rows, given["tags"] or found)]
    cells = {
        i: {row[i] for row in rows if i < len(row)} for i in given["tags"] or found
    }
    prefixed = [i for i in cells if any(map(TAG.fullmatch, cells[i] - OUTSIDE))]
    columns = Columns(token, given["tags"] or found, bool(prefixed))
    if given["tags"]:
        return columns
    if set(_HIPE_TAGS) <= set(header):
        outer, nested = map(header.index, _HIPE_TAGS)
        links = header.index(_HIPE_LINKS) if _HIPE_LINKS in header else None
        columns = Columns(token, [outer, nested], True, nested, links)
    elif len(found) > 1:
        labels = {split_tag(cell)[1] for cell in cells[found[0]]} - {""}
        if "NP" in labels and labels.issubset(_PHRASES.split()):
            columns = columns._replace(tags=found[1:])
    if unread := [i for i in prefixed if i not in columns.tags]:
        names = ", ".join(header[i] if i < len(header) else str(i + 1) for i in unread)
        source.notes.add(
            "Further columns of tags are read only with --column tags=NAME",
            f"{source.path}: {names}",
        )
    return columns


def _token_column(rows: Sequence[Sequence[str]], tags: list[int]) -> int:
    """The first that holds no tags, unless that only numbers the tokens."""
    first = next(index for index in count() if index not in tags)
    is_numbered = all(row[0].replace("-", "").isdecimal() for row in rows)
    return 1 if is_numbered and min(tags, default=1) > 1 else first


def _number(name: str, header: Sequence[str], source: Source) -> int:
    if name in header:
        return header.index(name)
    if name.isdecimal() and int(name):
        return int(name) - 1
    raise InputError(
        f"{source.path}: no column {name!r}. Give a number from 1"
        + (f", or one of {', '.join(header)}." if header else ".")
    )
