"""The names that are known in training texts, and a report on the dictionary's use."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..lexicon.diagnosis import likely_cause
from ..lexicon.matching import Lexicon
from ..supervision.matched import Known, MatchedCorpus
from ..supervision.targets import SpanTargets
from .doc_words import texts_of, word_tokens
from .examples import align_example
from .matcher import DictionaryMatcher
from .span_component import labels_in

_FREQUENT_TERMS = 10


class MatchedExamples(NamedTuple):
    """A corpus of `texts`, and whether they mark labels that no term teaches."""

    corpus: MatchedCorpus
    texts: list[str]
    has_other_labels: bool


def match_examples(
    examples: list[Example], matcher: DictionaryMatcher, spans_key: str
) -> MatchedExamples:
    """Match the dictionary, report on it, and let marked spans overrule it."""
    docs, strings = [x.predicted for x in examples], [x.text for x in examples]
    texts = texts_of(docs, None)
    marked = [
        align_example(example, text, spans_key).targets
        for example, text in zip(examples, texts, strict=True)
    ]
    matches = [_matched_names(doc, matcher.lexicon) for doc in docs]
    print(f"Using {sum(len(text.words) for text in texts):,} words of text.")
    print(_describe(matches, strings, matcher.lexicon), flush=True)
    labels = {label for own in matches for match in own for label in match.labels}
    corpus = MatchedCorpus(
        [text.words for text in texts],
        [
            _with_marked(own, text.words, targets, labels)
            for own, text, targets in zip(matches, texts, marked, strict=True)
        ],
    )
    corpus.check_usable()
    return MatchedExamples(corpus, strings, bool(labels_in(marked) - labels))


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
