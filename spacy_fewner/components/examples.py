"""Span targets from spaCy's training examples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from spacy.training import Example

from ..errors import InputError
from ..formats.docs import doc_to_record
from ..formats.edges import trimmed
from ..model.passages import Text
from ..supervision.alignment import Alignment, align
from .doc_words import word_tokens

# The text that spaCy makes up when `nlp.initialize` is given none.
_SPACY_S_STAND_IN = "x y z "


def distinct(examples: Iterable[Example]) -> list[Example]:
    """The examples that hold a word, without the repeats that give some more weight."""
    once = {id(example): example for example in examples}
    return [example for example in once.values() if example.text.strip()]


def align_example(example: Example, text: Text, spans_key: str) -> Alignment:
    """Match by characters, so that the reference may be tokenized in any way."""
    if not example.reference.spans and example.text == _SPACY_S_STAND_IN:
        raise InputError(
            "The classifier was initialized with no examples. Give it a function that "
            "returns them, as in nlp.initialize(lambda: examples)."
        )
    record = doc_to_record(example.reference, spans_key)
    if record.text.rstrip() != example.predicted.text.rstrip():
        raise InputError(
            f"{record.origin}: the example's two Docs differ in their text. "
            "Make the predicted one with nlp.make_doc(reference.text)."
        )
    record = replace(record, spans=tuple(trimmed(s, record.text) for s in record.spans))
    words = [(t.idx, t.idx + len(t)) for t in word_tokens(example.predicted)]
    if text.suggested is None:
        return align(record, words)
    return align(record, words, set(map(tuple, text.suggested.tolist())))


def describe_examples(alignments: Sequence[Alignment], texts: Sequence[Text]) -> str:
    """What training has to learn from, and each span that it cannot use."""
    counts = Counter(s.label for a in alignments for s in a.targets.positive)
    total = sum(alignment.total for alignment in alignments)
    reachable = sum(alignment.reachable for alignment in alignments)
    words = sum(
        len(text.words)
        for text, alignment in zip(texts, alignments, strict=True)
        if alignment.total or alignment.targets.complete
    )
    lines = [
        f"Learning from {total:,} spans in {words:,} words: "
        + ", ".join(f"{label} {count}" for label, count in sorted(counts.items())),
        f"Recall ceiling: {reachable / max(total, 1):.1%} "
        f"({reachable:,} of {total:,} spans can be predicted)",
        *(problem for alignment in alignments for problem in alignment.problems),
    ]
    named = {
        label
        for alignment in alignments
        if isinstance(complete := alignment.targets.complete, frozenset)
        for label in complete
    }
    named.update(s.label for a in alignments for s in a.targets.rejected)
    if unseen := sorted(named - counts.keys()):
        lines.append(
            f"The labels {unseen} are named in 'complete' or 'rejected', but no span "
            "has them, so that has no effect. Check their spelling."
        )
    return "\n".join(lines)
