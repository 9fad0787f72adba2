"""The names that are known in training texts, and a report on the dictionary's use."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..formats.labels import LabelSpellings
from ..lexicon.diagnosis import likely_cause
from ..lexicon.matching import Lexicon
from ..supervision.matched import Known, MatchedCorpus
from ..supervision.targets import SpanTargets
from .doc_words import texts_of, word_tokens
from .examples import align_example
from .span_component import labels_in

_FREQUENT_TERMS = 10
# Below this, so few terms are held out that the voters' threshold is mostly chance.
_ENOUGH_WORDS = 2000


class MatchedExamples:
    """Matches the dictionary and reports on it. Marked spans overrule a match."""

    def __init__(
        self, examples: list[Example], lexicon: Lexicon, spans_key: str
    ) -> None:
        self.texts = [example.text for example in examples]
        self._docs = [example.predicted for example in examples]
        self._lexicon = lexicon
        texts = texts_of(self._docs, None)
        self._words = [text.words for text in texts]
        self._marked = [
            align_example(example, text, spans_key).targets
            for example, text in zip(examples, texts, strict=True)
        ]
        matches = [_matched_names(doc, lexicon) for doc in self._docs]
        print(f"Using {(size := sum(map(len, self._words))):,} words of text.")
        if size < _ENOUGH_WORDS:
            print(
                "That is little to learn from a list. If too much is tagged, give more."
            )
        print(_describe(matches, self.texts, lexicon), flush=True)
        self._labels = {x for own in matches for match in own for x in match.labels}
        spellings = LabelSpellings()
        for label in sorted(self._labels):
            spellings.check(label, "the dictionary")
        for label in sorted(labels_in(self._marked)):
            spellings.check(label, "The examples")
        self.has_other_labels = bool(labels_in(self._marked) - self._labels)
        self.corpus = self._corpus(matches)
        self.corpus.check_usable()

    def near_matches(self) -> list[Known]:
        """The names that a letter's difference would add to the corpus."""
        lexicon = self._lexicon.with_edits(1)
        near = self._corpus([_matched_names(doc, lexicon) for doc in self._docs]).known
        known = {name[:2] for name in self.corpus.known}
        labels = set(self.corpus.labels)
        return [
            name for name in near if name[:2] not in known and name.labels <= labels
        ]

    def _corpus(self, matches: list[list[Known]]) -> MatchedCorpus:
        known = [
            _with_marked(own, words, marked, self._labels)
            for own, words, marked in zip(
                matches, self._words, self._marked, strict=True
            )
        ]
        return MatchedCorpus(self._words, known)


def _matched_names(doc: Doc, lexicon: Lexicon) -> list[Known]:
    """The dictionary's matches by word. One with several labels is ambiguous."""
    tokens = word_tokens(doc)
    starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
    entries: dict[tuple[int, int], list[int]] = {}
    for match in lexicon.find(doc.text):
        bounds = bisect_right(ends, match.start), bisect_left(starts, match.end)
        entries.setdefault(bounds, []).append(match.entry)
    terms, labels = lexicon.dictionary.terms, lexicon.dictionary.labels
    return [
        Known(*bounds, terms[own[0]].lower(), frozenset(labels[i] for i in own))
        for bounds, own in entries.items()
    ]


def _with_marked(
    matches: list[Known], words: list[str], marked: SpanTargets, labels: set[str]
) -> list[Known]:
    """Add the marked spans that have `labels`, and drop the matches they overrule."""
    own = [
        Known(start, end, " ".join(words[start:end]).lower(), frozenset([label]))
        for start, end, label, _ in marked.positive
        if label in labels
    ]
    return own + [
        match._replace(labels=open_labels)
        for match in matches
        if (open_labels := marked.open_labels(match.start, match.end, match.labels))
    ]


def _describe(
    matches: Sequence[list[Known]], texts: Sequence[str], lexicon: Lexicon
) -> str:
    """What matched and which labels did not. It is an error if nothing did."""
    found = [match for own in matches for match in own]
    if not found:
        raise InputError(
            f"None of the dictionary's {len(lexicon.dictionary.terms):,} terms occurs "
            f"in the texts. {likely_cause(lexicon, texts)}"
        )
    counts = Counter(label for match in found for label in match.labels)
    terms = Counter(match.term for match in found)
    lines = [
        f"{len(terms):,} terms match {len(found):,} times: "
        + ", ".join(f"{label} {count:,}" for label, count in sorted(counts.items())),
        "Most frequent (exclude any that is no name): "
        + ", ".join(f"{t!r} {n:,}" for t, n in terms.most_common(_FREQUENT_TERMS)),
    ]
    lines += [
        f"No term of the label {label} matches, so the dictionary cannot teach it. "
        + likely_cause(lexicon, texts, label)
        for label in sorted(set(lexicon.dictionary.labels) - counts.keys())[:20]
    ]
    return "\n".join(lines)
