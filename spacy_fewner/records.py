"""The one record type, which every format is read into and written from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import lt
from typing import Any

from .errors import InputError

MAX_TEXT_CHARACTERS = 10_000_000
# Above what a model could predict at a threshold of zero: a span of each width.
MAX_SPAN_DEPTH = 500

# True if every label is fully marked, or else the labels that are.
Completeness = bool | frozenset[str]


@dataclass(frozen=True, order=True)
class Mention:
    """A labelled stretch of text: code point offsets, the end exclusive.

    `identifier` names what it refers to. `fields` holds a JSON span's other keys.
    """

    start: int
    end: int
    label: str
    score: float | None = field(default=None, compare=False)
    identifier: str = field(default="", compare=False)
    fields: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)

    def moved(self, start: int, end: int) -> "Mention":
        return Mention(start, end, self.label, self.score, self.identifier, self.fields)


@dataclass(frozen=True)
class Record:
    """A text and what is known about it.

    `origin` locates it for messages. `fields` holds its other keys, which output keeps.
    """

    text: str
    spans: tuple[Mention, ...] = ()
    rejected: tuple[Mention, ...] = ()
    complete: Completeness = True
    origin: str = field(default="", compare=False)
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"{self.origin}: the text is longer than the limit of "
                f"{MAX_TEXT_CHARACTERS:,} characters. Split it into several records."
            )
        check_depth(self.spans, self.origin)
        check_depth(self.rejected, self.origin)
        for span in (*self.spans, *self.rejected):
            self._check(span)
        if disputed := set(self.spans) & set(self.rejected):
            raise InputError(
                f"{self.origin}: {self.quote(min(disputed))} is both a span and "
                "rejected. Remove one of the two."
            )

    def quote(self, span: Mention) -> str:
        """Name a span in a message."""
        return f"{quote(self.text[span.start : span.end])} ({span.label})"

    @property
    def title(self) -> str:
        """What its own keys call the record, if anything."""
        keys = ("file", "doc", "id", "line")
        title = ", ".join(
            f"line {value}" if key == "line" else str(value)
            for key in keys
            if (value := self.fields.get(key)) is not None
        )
        # JSON can hold half of an emoji, which no other file can.
        return title.encode(errors="replace").decode()

    def in_context(self, span: Mention, width: int = 60) -> tuple[str, str, str]:
        """The text before a span, its own, and the text after it, each on one line."""
        cuts = max(span.start - width, 0), span.start, span.end, span.end + width
        before, own, after = (
            re.sub(r"\s+", " ", self.text[start:end]) for start, end in pairwise(cuts)
        )
        return before, own, after

    def _check(self, span: Mention) -> None:
        where = f"{self.origin}: the {span.label} span {span.start}-{span.end}"
        if span.start >= span.end:
            raise InputError(
                f"{where} does not end after it starts. 'end' is the offset just "
                "past the last character."
            )
        if span.start < 0 or span.end > len(self.text):
            raise InputError(
                f"{where} is out of range: the text has {len(self.text)} characters. "
                "Count offsets in characters from 0, not in bytes or UTF-16 units."
            )
        if self.text[span.start : span.end].isspace():
            raise InputError(
                f"{where} holds only white space. Correct its offsets or remove it."
            )


def check_depth(spans: Sequence[Mention], origin: str) -> None:
    """Refuse spans so piled up that work on each of them would take for ever."""
    if len(spans) > MAX_SPAN_DEPTH:
        starts = sorted(span.start for span in spans)[MAX_SPAN_DEPTH:]
        if any(map(lt, starts, sorted(span.end for span in spans))):
            raise too_deep(origin)


def too_deep(origin: str) -> InputError:
    return InputError(
        f"{origin}: past the limit of {MAX_SPAN_DEPTH} spans over one character. Check "
        "that their offsets or marks are right."
    )


def quote(text: str) -> str:
    """Show a user's text in a message."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def is_fully_marked(complete: Completeness, label: str) -> bool:
    """Whether a span that was not given this label is known not to have it."""
    return complete if isinstance(complete, bool) else label in complete


def merge_passes(records: Iterable[Record]) -> list[Record]:
    """Join the records that annotate the same text, for instance a label at a time."""
    passes: dict[str, list[Record]] = {}
    for record in records:
        passes.setdefault(record.text, []).append(record)
    return [_merge(group) for group in passes.values()]


def _merge(passes: list[Record]) -> Record:
    label_sets = [r.complete for r in passes if isinstance(r.complete, frozenset)]
    is_complete = any(record.complete is True for record in passes)
    return replace(
        passes[0],
        spans=tuple(sorted({span for record in passes for span in record.spans})),
        rejected=tuple(sorted({span for r in passes for span in r.rejected})),
        complete=is_complete or frozenset().union(*label_sets) or False,
        origin=" and ".join(record.origin for record in passes[:3]),
    )


@dataclass
class Dictionary:
    """Names, as parallel lists: a million small objects would load slowly.

    A term without an identifier has the empty string.
    """

    terms: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)

    def add(self, term: str, label: str, identifier: str = "") -> None:
        self.terms.append(term)
        self.labels.append(label)
        self.identifiers.append(identifier)
