"""The span_prototype_classifier component."""

from collections.abc import Callable, Iterable

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Optimizer

from ..errors import InputError
from ..model.decoding import ScoredSpan
from ..model.head import SpanHead
from ..model.prediction import predict_spans
from ..supervision.alignment import choose_max_width
from ..supervision.learning import (
    accumulate_gradients,
    prototype_sample,
    start_head,
    unmarked_weight_for,
)
from ..supervision.nestings import ruled_out_nestings, seen_nestings
from ..supervision.new_labels import train_new_head
from ..supervision.targets import SpanTargets
from .doc_words import texts_of
from .examples import distinct
from .span_component import SpanComponent, labels_in, nothing_to_learn, unknown_labels
from .span_model import SpanModel


class SpanPrototypeClassifier(SpanComponent):
    """Finds nested spans, by scoring every candidate."""

    model: SpanModel

    @property
    def labels(self) -> tuple[str, ...]:
        trained = [label for head in self.model.network.heads for label in head.labels]
        return tuple(trained or sorted(self._declared_labels))

    def add_label(self, label: str) -> int:
        """Declare a label before `initialize`. Afterwards, use `learn_labels`."""
        if label in self.labels:
            return 0
        if self.model.network.heads:
            raise unknown_labels([label])
        self._declared_labels.add(label)
        return 1

    def predict(self, docs: Iterable[Doc]) -> list[list[ScoredSpan]]:
        docs, heads = list(docs), self._heads()
        self._check_thresholds()
        texts = texts_of(docs, self.suggester)
        if not any(text.words for text in texts):
            return [[] for _ in docs]
        with self.model.encoding(docs) as encode:
            return predict_spans(texts, encode, heads, self._threshold_of)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples, heads = list(examples), self._heads()
        validate_examples(examples, "SpanPrototypeClassifier.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        texts, targets = self._read(examples)
        if unknown := labels_in(targets).difference(self.labels):
            raise unknown_labels(sorted(unknown))
        unmarked_weight = self._unmarked_weight
        if unmarked_weight is None:
            # A loaded model has not seen the whole corpus, so the batch stands for it.
            unmarked_weight = unmarked_weight_for(texts, targets, self.labels)
        with self.model.encoding(docs, is_train=True, dropout=drop) as encode:
            for head in heads:
                head.max_width = max(head.max_width, choose_max_width(targets))
                head.ruled_out -= seen_nestings(targets)
                losses[self.name] += accumulate_gradients(
                    head,
                    texts,
                    targets,
                    encode,
                    dropout=drop,
                    unmarked_weight=unmarked_weight,
                )
        if sgd:
            self.finish_update(sgd)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        cache: str | None = None,
    ) -> None:
        validate_get_examples(get_examples, "SpanPrototypeClassifier.initialize")
        self._declare_scores(nlp)
        examples = distinct(get_examples())
        declared = self._declared_labels.union(labels or ())
        if declared and not any(example.reference.spans for example in examples):
            texts = texts_of([example.predicted for example in examples], None)
            targets = [SpanTargets() for _ in examples]
        else:
            texts, targets = self._read(examples, report=True)
        labels = sorted(declared | labels_in(targets))
        if not labels:
            raise nothing_to_learn()
        if self.model.is_frozen:
            self.model.untuned_vectors([text.words for text in texts], cache)
        sample = prototype_sample(targets) or [0]
        docs = self._prepared([examples[index].predicted for index in sample], nlp)
        self.model.start(docs)
        with self.model.encoding(docs) as encode:
            head = start_head(
                labels,
                [texts[index] for index in sample],
                [targets[index] for index in sample],
                encode,
                max_width=choose_max_width(targets),
            )
        head.ruled_out = ruled_out_nestings(targets, labels)
        self._add_head(head)
        # Raw text must not count against a label that only the examples have.
        marked = [
            index
            for index, example in enumerate(examples)
            if example.reference.spans.get(self.key)
            or example.text not in self.guessed_targets
        ]
        self._unmarked_weight = unmarked_weight_for(
            [texts[index] for index in marked],
            [targets[index] for index in marked],
            labels,
        )

    def learn_labels(
        self, examples: Iterable[Example], *, nlp: Language | None = None, seed: int = 0
    ) -> list[str]:
        """Learn the labels that are new in `examples`, and return them.

        What the model finds for its other labels does not change. Pass `nlp` if the
        model listens to another component.
        """
        examples, heads = list(examples), self._heads()
        texts, targets = self._read(examples, report=True)
        labels = sorted(labels_in(targets).difference(self.labels))
        if not labels:
            raise InputError(
                f"The examples hold no new label: the model has {list(self.labels)} "
                "already. To improve those, train again on all of your examples."
            )
        docs = self._prepared([example.predicted for example in examples], nlp)
        with torch.random.fork_rng(), self.model.encoding(docs) as encode:
            torch.manual_seed(seed)
            self._add_head(train_new_head(labels, texts, targets, encode, heads[0]))
        return labels

    def _add_head(self, head: SpanHead) -> None:
        self.model.network.add_head(head)
        self._loaded()

    def _heads(self) -> list[SpanHead]:
        if not self.model.network.heads:
            raise self._not_trained()
        return self.model.network.heads

    def _prepared(self, docs: list[Doc], nlp: Language | None) -> list[Doc]:
        """Copies of the Docs, with the vectors of the component that is listened to."""
        docs = [doc.copy() for doc in docs]
        for _, component in nlp.components if nlp else ():
            if self.name in getattr(component, "listening_components", ()):
                docs = list(component.pipe(docs))  # type: ignore[attr-defined]
        return docs
