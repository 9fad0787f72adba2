"""Match a dictionary against text, a folded word at a time."""

from binascii import b2a_base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple, Self

from ahocorasick_rs import BytesAhoCorasick, Implementation

from ..records import Dictionary
from .casing import Casing, learn_casing
from .folding import Folding
from .readings import Reading, mend_breaks, readings_of
from .splitting import words_of
from .variants import VariantIndex

# The automaton reads a code for each word. It is a fraction of the size of one that
# reads letters, and cannot match inside a word. Codes are numbers in base 64: its first
# three levels are full tables, which must not grow with the number of words.
_CODE_BYTES = 4
_UNKNOWN = bytes(_CODE_BYTES)
_UNMATCHABLE = b"\xff" * _CODE_BYTES
# With more, their lists of words would keep the garbage collector busy.
_TERMS_AT_ONCE = 250
_VARIANTS_TRIED = 3
# Separators that cling to a name when it is copied out of a text.
_CLINGING = ",;: "


class Match(NamedTuple):
    """Characters `start:end` spell entry number `entry`, or nearly if not `exact`."""

    start: int
    end: int
    entry: int
    exact: bool


class Lexicon:
    """A dictionary made ready for matching. Words in `exclude` never match."""

    def __init__(
        self,
        dictionary: Dictionary,
        folding: Folding,
        *,
        exclude: Sequence[str] = (),
        max_edits: int = 0,
    ) -> None:
        self.dictionary = dictionary
        self.folding = folding
        self.casing = Casing()
        self._codes: dict[str, bytes] = {"": b""}
        self._excluded = set(self._patterns(exclude))
        self._automaton = BytesAhoCorasick(
            (
                _UNMATCHABLE if pattern in self._excluded else pattern
                for pattern in self._patterns(dictionary.terms)
            ),
            implementation=Implementation.NoncontiguousNFA,
        )
        self._nearest = self._index(max_edits)

    def with_edits(self, max_edits: int) -> Self:
        """A copy that tolerates that many edits, and shares everything else."""
        tolerant = copy(self)
        tolerant._nearest = self._index(max_edits)
        return tolerant

    def learn_casing(self, texts: Sequence[str]) -> None:
        """Learn from a corpus which terms need their capitals."""
        terms, labels = self.dictionary.terms, self.dictionary.labels
        self.casing = learn_casing(
            texts,
            (
                (terms[m.entry], labels[m.entry], text[m.start : m.end])
                for text in texts
                for m in self.find_in_any_case(text)
                if m.exact
            ),
        )

    def find(self, text: str) -> list[Match]:
        """Every match, nested ones too, in reading order with longer ones first."""
        matches = self.find_in_any_case(text)
        if not self.casing.tells_names_apart(text):
            return matches
        terms, labels = self.dictionary.terms, self.dictionary.labels
        return [
            m
            for m in matches
            if not self.casing.rules_out(
                terms[m.entry], labels[m.entry], text[m.start : m.end]
            )
        ]

    def find_in_any_case(self, text: str) -> list[Match]:
        """As `find`, but with the common words that are spelt like a name."""
        found = {
            match
            for reading in readings_of(text, self.folding)
            for match in self._search(reading)
        }
        exact = {match[:2] for match in found if match.exact}
        return sorted(
            (match for match in found if match.exact or match[:2] not in exact),
            key=lambda match: (match.start, -match.end, match.entry),
        )

    def _index(self, max_edits: int) -> Callable[[str], list[str]] | None:
        if not max_edits:
            return None
        return lru_cache(2**16)(VariantIndex(self._codes, max_edits).nearest)

    def _search(self, reading: Reading) -> Iterator[Match]:
        written = b"".join(map(self._codes.get, reading.words, repeat(_UNKNOWN)))
        for codes in chain([written], self._respellings(reading.words)):
            hits = self._automaton.find_matches_as_indexes(codes, overlapping=True)
            for entry, first, last in hits:
                if first % _CODE_BYTES == 0:
                    start = reading.starts[first // _CODE_BYTES]
                    end = reading.ends[last // _CODE_BYTES - 1]
                    if reading.breaks.isdisjoint((start, end)):
                        exact = codes[first:last] == written[first:last]
                        yield Match(start, end, entry, exact)

    def _respellings(self, words: list[str]) -> Iterator[bytes]:
        """The words' codes, each unknown word standing for a near one."""
        if self._nearest is None:
            return
        choices = [[w] if w in self._codes else self._nearest(w) for w in words]
        for rank in range(min(_VARIANTS_TRIED, max(map(len, choices), default=0))):
            yield b"".join(
                self._codes[near[rank % len(near)]] if near else _UNKNOWN
                for near in choices
            )

    def _patterns(self, terms: Sequence[str]) -> Iterator[bytes]:
        for first in range(0, len(terms), _TERMS_AT_ONCE):
            split = [
                words_of(mend_breaks(term.strip(_CLINGING)))
                for term in terms[first : first + _TERMS_AT_ONCE]
            ]
            codes = self._register(chain.from_iterable(split))
            for words in split:
                yield b"".join(map(codes.__getitem__, words)) or _UNMATCHABLE

    def _register(self, words: Iterable[str]) -> dict[str, bytes]:
        distinct, codes = list(dict.fromkeys(words)), self._codes
        return {
            word: codes.setdefault(
                folded, b2a_base64(len(codes).to_bytes(3), newline=False)
            )
            for word, folded in zip(distinct, self.folding.fold(distinct), strict=True)
        }


def longest_only(matches: Iterable[Match]) -> list[Match]:
    """Keep the leftmost, then longest, of sorted matches, with all of their labels."""
    kept: list[Match] = []
    for match in matches:
        if not kept or match.start >= kept[-1].end or match[:2] == kept[-1][:2]:
            kept.append(match)
    return kept
