"""The pseudo_label_augmenter component, which works once, at initialization."""

from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..formats.writing import write_records
from ..records import Mention, Record
from ..supervision.pseudo.selection import Opinion
from ..supervision.pseudo.settings import SelfTraining
from .classifier import SpanPrototypeClassifier
from .corpus import create_corpus
from .doc_words import word_tokens
from .rounds import Rounds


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
    ) -> None:
        """`dev` texts judge each round. `export` is a file for the pseudo-labels."""
        assert nlp is not None
        classifier = self._find_classifier(nlp)
        rounds = Rounds(nlp, classifier, list(get_examples()), self.settings)
        opinions = rounds.run(list(create_corpus(dev, classifier.key)(nlp)))
        if export:
            write_records(Path(export), map(_as_record, rounds.pool, opinions), "jsonl")

    def _find_classifier(self, nlp: Language) -> SpanPrototypeClassifier:
        for _, component in nlp.components[nlp.component_names.index(self.name) :]:
            if isinstance(component, SpanPrototypeClassifier):
                if component.model.layers:
                    raise InputError(
                        "Self-training needs a classifier with an encoder of its own, "
                        "not a listener. Start from `fewner config self-training`."
                    )
                return component
        raise InputError(
            "pseudo_label_augmenter needs a span_prototype_classifier after it in the "
            "pipeline, and not a tagger. Start from `fewner config self-training`."
        )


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
