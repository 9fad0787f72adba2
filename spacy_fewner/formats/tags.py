"""Spans as a tag for each token: IO, IOB, IOE, BIOES, BILOU and BMES."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..nesting import outer_first
from ..records import Mention

TAG = re.compile(r"O|[BIESLUM][-_].+|[BI]")
OUTSIDE = frozenset({"O", "o", "_", "-", ""})
# The label where tags say only B, I and O.
_UNNAMED = "ENTITY"
_STACKED = re.compile(r"\|(?=[BIESLUM]-|O(?:\||$))")


def decode_tags(cells: Sequence[str]) -> Iterator[Mention]:
    """The spans of a column, by token. A cell may stack tags, as in B-ORG|B-LOC."""
    levels: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for index, cell in enumerate(cells):
        for level, tag in enumerate(_STACKED.split(cell) if "|" in cell else [cell]):
            levels[level][index] = tag
            # One deep stack must not make every level go through every token.
            levels[level][index + 1] = "O"
    for tags in levels.values():
        start, current = 0, ""
        for index, tag in tags.items():
            prefix, label = split_tag(tag)
            if current and (label != current or prefix in "BSU"):
                yield Mention(start, index, current)
                current = ""
            if label and not current:
                start, current = index, label
            if current and prefix in "ELSU":
                yield Mention(start, index + 1, current)
                current = ""


def split_tag(tag: str) -> tuple[str, str]:
    """A tag's prefix and label. A bare label continues a span."""
    if tag in OUTSIDE:
        return "O", ""
    if TAG.fullmatch(tag):
        return tag[0], tag[2:] or _UNNAMED
    return "I", tag


def encode_tags(spans: Iterable[Mention], length: int) -> list[list[str]]:
    """IOB2 columns for spans by token, as few as hold them, the outermost first."""
    columns = [["O"] * length]
    for span in outer_first(spans):
        column = next((c for c in columns if c[span.start] == "O"), None)
        if column is None:
            columns.append(column := ["O"] * length)
        column[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
        column[span.start] = f"B-{span.label}"
    return columns
