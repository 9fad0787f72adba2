"""The pseudo_label_augmenter component, which works once, at initialization."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..formats.writing import write_records
from ..records import Mention, Record
from ..supervision.pseudo.selection import Opinion
from ..supervision.pseudo.settings import SelfTraining
from .classifier import SpanPrototypeClassifier
from .corpus import create_corpus
from .doc_words import word_tokens
from .neighbours import check_own_encoder, first_of
from .rounds import Rounds

_NO_CLASSIFIER = (
    "pseudo_label_augmenter needs a span_prototype_classifier after it in the "
    "pipeline, and not a tagger. Start from `fewner config self-training`."
)


class PseudoLabelAugmenter(Pipe):
    """Leaves the classifier with pseudo-labels, for spaCy's loop to teach it."""

    def __init__(self, name: str, settings: SelfTraining) -> None:
        self.name = name
        self.settings = settings

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dev: str | None = None,
        export: str | None = None,
        layout: dict[str, Any] | None = None,
    ) -> None:
        """`dev` texts judge each round. `export` is a file for the pseudo-labels."""
        assert nlp is not None
        later = nlp.components[nlp.component_names.index(self.name) :]
        classifier = first_of(SpanPrototypeClassifier, later, _NO_CLASSIFIER)
        check_own_encoder(classifier, "Self-training", "self-training")
        rounds = Rounds(nlp, classifier, list(get_examples()), self.settings)
        opinions = rounds.run(
            list(create_corpus(dev, classifier.key, layout=layout)(nlp))
        )
        if export:
            write_records(Path(export), map(_as_record, rounds.pool, opinions), "jsonl")


def _as_record(example: Example, opinion: Opinion) -> Record:
    tokens = word_tokens(example.predicted)
    spans = [
        Mention(
            tokens[span.start].idx,
            tokens[span.end - 1].idx + len(tokens[span.end - 1]),
            span.label,
            span.score * opinion.shares[span],
        )
        for span in opinion.believed
    ]
    return Record(example.text, tuple(spans), complete=False)
