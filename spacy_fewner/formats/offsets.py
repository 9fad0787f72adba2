"""Check offsets against the text that they quote, and undo other ways of counting."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from ..errors import InputError
from ..records import Mention, check_depth, quote
from ..words import word_offsets
from .notes import Notes


class Quoted(NamedTuple):
    """A span as a file has it, the text that it should cover if given, and where."""

    span: Mention
    text: str | None
    origin: str


class Counting(NamedTuple):
    """How a tool measured a text. Each empty field is as in our own offsets."""

    unit: str = ""
    line_end: str = ""
    accents: str = ""
    mark: str = ""

    def __str__(self) -> str:
        return " and ".join(filter(None, self))


UTF_16 = Counting(unit="in UTF-16 units")
_BYTES = "in bytes"
_SHORT_ENDS = Counting(line_end="with CRLF as one character")
_LONG_ENDS = "with each line end as two characters"
_COMPOSED, _DECOMPOSED = "with accents composed", "with accents decomposed"
_MARK = "with the byte-order mark"


def checked(
    text: str, spans: Sequence[Quoted], notes: Notes, *, had_mark: bool = False
) -> list[Mention]:
    """The spans in code points. One way of counting must bear out every quotation.

    `had_mark` tells that a byte-order mark stood before the text.
    """
    if spans:
        check_depth([quoted.span for quoted in spans], spans[0].origin)
    wrong = next((s for s in spans if not _agrees(text, s.span, s.text)), None)
    if wrong is None:
        return [quoted.span for quoted in spans]
    for counting in _countings(text, had_mark):
        move = recounter(text, counting)
        if all(_agrees(text, move(s.span), s.text) for s in spans):
            notes.add(f"Offsets that were counted {counting} are mended", wrong.origin)
            return [move(quoted.span) for quoted in spans]
    start, end = wrong.span.start, wrong.span.end
    raise InputError(
        f"{wrong.origin} quotes {quote(wrong.text or '')}, but {start}-{end} is "
        f"{quote(text[start:end])}. Bytes, UTF-16 units, line ends and accents do not "
        "explain it, so the text may have been edited since. Restore it, or correct "
        "the offsets."
    )


def browser_counting(text: str, spans: Sequence[Mention]) -> Counting | None:
    """How a web page counted spans that quote nothing, if only that fits the words."""
    units = ["", UTF_16.unit] if _has_pairs(text) else [""]
    line_ends = ["", _SHORT_ENDS.line_end] if "\r\n" in text else [""]
    countings = [Counting(*parts) for parts in product(units, line_ends)]
    if len(countings) == 1 or not spans:
        return None
    words = word_offsets(text)
    starts, ends = {start for start, _ in words}, {end for _, end in words}
    for counting in countings:
        moved = map(recounter(text, counting), spans)
        if all(span.start in starts and span.end in ends for span in moved):
            return counting if any(counting) else None
    return None


def recounter(text: str, counting: Counting) -> Callable[[Mention], Mention]:
    """A function from a span that was counted that way to one in code points.

    A span that cannot have been counted that way ends past the text.
    """
    widths = {character: _width(character, counting) for character in set(text)}
    first = _width("\ufeff", counting) if counting.mark else 0
    edges = list(accumulate(map(widths.__getitem__, text), initial=first))

    def move(span: Mention) -> Mention:
        # An accent that counts for nothing goes with the letter before it.
        start, end = (bisect_right(edges, x) - 1 for x in (span.start, span.end))
        if (edges[start], edges[end]) != (span.start, span.end):
            return span.moved(span.start, len(text) + 1)
        if counting.line_end == _SHORT_ENDS.line_end and text[end - 1 : end] == "\r":
            end = bisect_left(edges, span.end)
        return span.moved(start, end)

    return move


def _countings(text: str, had_mark: bool) -> Iterator[Counting]:
    """The other ways that make a difference to this text, the simplest first."""
    units, line_ends, accents = [""], [""], [""]
    if _has_pairs(text):
        units.append(UTF_16.unit)
    if not text.isascii():
        units.append(_BYTES)
    if "\n" in text:
        line_ends.append(_SHORT_ENDS.line_end if "\r" in text else _LONG_ENDS)
    for form, name in (("NFC", _COMPOSED), ("NFD", _DECOMPOSED)):
        if not unicodedata.is_normalized(form, text):  # type: ignore[arg-type]
            accents.append(name)
    marks = ["", _MARK] if had_mark else [""]
    ways = map(Counting._make, product(units, line_ends, accents, marks))
    yield from sorted(filter(any, ways), key=lambda way: sum(map(bool, way)))


def _width(character: str, counting: Counting) -> int:
    if character == "\r" and counting.line_end == _SHORT_ENDS.line_end:
        return 0
    if character == "\n" and counting.line_end == _LONG_ENDS:
        return 2
    if counting.accents == _COMPOSED and unicodedata.combining(character):
        # A composed Latin letter takes one byte more than the bare one.
        return int(counting.unit == _BYTES)
    if counting.accents == _DECOMPOSED:
        character = unicodedata.normalize("NFD", character)
    if counting.unit == UTF_16.unit:
        return len(character.encode("utf-16-le")) // 2
    return len(character.encode() if counting.unit == _BYTES else character)


def _has_pairs(text: str) -> bool:
    return not text.isascii() and len(text.encode("utf-16-le")) > 2 * len(text)


def _agrees(text: str, span: Mention, quoted: str | None) -> bool:
    if quoted is None:
        return True
    covered = text[span.start : span.end]
    if span.start < 0 or span.end > len(text):
        return False
    # Label Studio quotes a line end as a backslash and an n.
    return covered == quoted or _plain(covered) in (
        _plain(quoted),
        _plain(quoted.replace("\\n", "\n")),
    )


def _plain(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()
