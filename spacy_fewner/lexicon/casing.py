"""Tell a name from the common word that is spelt like it, by letter case."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..words import split_into_words

_SHORT_LETTERS = 4
# In any language, few common words are longer. Those that are show up in the corpus.
_COMMON_LETTERS = 8
_COMMON_SHARE = 0.2
_LOWER_CASE_CORPUS_SHARE = 0.01


@dataclass
class Casing:
    """How a corpus uses capitals.

    `is_lower_case` is None until a corpus has been seen: each text then speaks for
    itself. `uncased_labels` are written in lower case there, as drugs are.
    `common_terms` are written so too, although their label is not.
    """

    is_lower_case: bool | None = None
    uncased_labels: list[str] = field(default_factory=list)
    common_terms: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._common = frozenset(self.common_terms)

    def tells_names_apart(self, text: str) -> bool:
        return not (
            text.islower() if self.is_lower_case is None else self.is_lower_case
        )

    def rules_out(self, term: str, label: str, surface: str) -> bool:
        """Whether `surface` lacks capitals that `term` cannot do without."""
        if term in (surface, term.lower()) or not any(map(str.islower, surface)):
            return False
        letters = sum(map(str.isalpha, term))
        if letters <= _SHORT_LETTERS and term.isupper():
            return True
        return surface.islower() and (
            letters <= _SHORT_LETTERS
            or (
                label not in self.uncased_labels
                and (letters <= _COMMON_LETTERS or term in self._common)
            )
        )


def learn_casing(
    texts: Sequence[str], matches: Iterable[tuple[str, str, str]]
) -> Casing:
    """Learn from texts, and from the term, label and surface of each match in them."""
    kinds = Counter(
        word.islower()
        for text in texts
        for word in split_into_words(text)
        if word.upper() != word.lower()
    )
    lower: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for term, label, surface in matches:
        lower[term, label].append(surface.islower())
    shares = {entry: sum(seen) / len(seen) for entry, seen in lower.items()}
    # Each term has one vote, so that one common word cannot outvote the real names.
    votes: Counter[str] = Counter()
    for (term, label), share in shares.items():
        if sum(map(str.isalpha, term)) > _SHORT_LETTERS:
            votes[label] += 1 if share > 0.5 else -1
    uncased = sorted(label for label, vote in votes.items() if vote > 1)
    return Casing(
        kinds[False] < _LOWER_CASE_CORPUS_SHARE * kinds.total(),
        uncased,
        sorted(
            term
            for (term, label), share in shares.items()
            if share >= _COMMON_SHARE and label not in uncased and not term.islower()
        ),
    )
