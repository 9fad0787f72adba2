"""Find the strings that are marked in one place and left unmarked in another."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..records import Dictionary, Record, is_fully_marked
from .folding import Folding
from .matching import Lexicon, longest_only

# Shorter strings, such as an initial or a number, turn up by chance.
_MIN_LETTERS = 3


class Untagged(NamedTuple):
    """`origin` is the first place where the string is not marked."""

    text: str
    label: str
    marked: int
    unmarked: int
    origin: str


def untagged_strings(records: Sequence[Record]) -> list[Untagged]:
    """Those that also stand outside every span, in fully marked text, worst first."""
    marked = Counter(
        (" ".join(record.text[span.start : span.end].split()), span.label)
        for record in records
        for span in record.spans
    )
    dictionary, listed = Dictionary(), set()
    for (text, label), _ in marked.most_common():
        if text not in listed and sum(map(str.isalpha, text)) >= _MIN_LETTERS:
            listed.add(text)
            dictionary.add(text, label)
    if not listed:
        return []
    lexicon = Lexicon(dictionary, Folding(case=False, accents=False))
    unmarked: Counter[tuple[str, str]] = Counter()
    origins: dict[tuple[str, str], str] = {}
    for record in records:
        covered = bytearray(len(record.text))
        for span in (*record.spans, *record.rejected):
            covered[span.start : span.end] = b"\1" * (span.end - span.start)
        for start, end, entry, _ in longest_only(lexicon.find_in_any_case(record.text)):
            key = dictionary.terms[entry], dictionary.labels[entry]
            if is_fully_marked(record.complete, key[1]) and not any(covered[start:end]):
                unmarked[key] += 1
                origins.setdefault(key, record.origin)
    found = [
        Untagged(*key, marked[key], n, origins[key]) for key, n in unmarked.items()
    ]
    return sorted(found, key=lambda x: (-min(x.marked, x.unmarked), -x.unmarked))
