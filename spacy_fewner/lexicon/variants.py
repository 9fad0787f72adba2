"""Look up the words that are spelt nearly like a given one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

# A word tolerates one edit for each this many letters: short words are too alike.
_LETTERS_PER_EDIT = 5


class VariantIndex:
    """Finds words within `max_edits`, without comparing against all of them.

    A word that is cut into k + 1 segments keeps one of them whole through any k edits
    (Li et al., 2011, Pass-Join), so only words that share a segment are compared.
    """

    def __init__(self, words: Iterable[str], max_edits: int) -> None:
        self.max_edits = max_edits
        self._by_segment: defaultdict[str, list[str]] = defaultdict(list)
        # Numbers that differ by a digit are different names, as in IL12 and IL13.
        for word in filter(str.isalpha, words):
            for start, end in self._segments(len(word)):
                self._by_segment[f"{len(word)} {start} {word[start:end]}"].append(word)

    def nearest(self, word: str) -> list[str]:
        """The indexed words at the least tolerated distance, in alphabetical order."""
        found: list[tuple[int, str]] = []
        shortest = max(_LETTERS_PER_EDIT, len(word) - self.max_edits)
        for length in range(shortest, len(word) + self.max_edits + 1):
            edits = self._tolerated(length)
            candidates = {
                candidate
                for start, end in self._segments(length)
                for shift in range(max(-edits, -start), edits + 1)
                for candidate in self._by_segment.get(
                    f"{length} {start} {word[start + shift : end + shift]}", ()
                )
            }
            close = process.extract_iter(
                word, list(candidates), scorer=Levenshtein.distance, score_cutoff=edits
            )
            found.extend((int(distance), other) for other, distance, _ in close)
        least = min(found, default=(0, ""))[0]
        return sorted(other for distance, other in found if distance == least)

    def _tolerated(self, length: int) -> int:
        return min(self.max_edits, length // _LETTERS_PER_EDIT)

    def _segments(self, length: int) -> Iterator[tuple[int, int]]:
        count = self._tolerated(length) + 1
        if count > 1:
            for index in range(count):
                yield length * index // count, length * (index + 1) // count
