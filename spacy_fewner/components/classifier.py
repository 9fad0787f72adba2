"""The span_prototype_classifier component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..errors import InputError
from ..model.decoding import ScoredSpan
from ..model.head import SpanHead
from ..model.passages import Text
from ..model.prediction import predict_spans
from ..nesting import flat_view
from ..records import Mention
from ..supervision.alignment import choose_max_width
from ..supervision.learning import (
    accumulate_gradients,
    prototype_sample,
    start_head,
    unmarked_weight_for,
)
from ..supervision.new_labels import train_new_head
from ..supervision.targets import SpanTargets
from .doc_words import Suggester, texts_of, word_tokens
from .examples import align_example, describe_examples
from .span_model import SpanModel


class SpanPrototypeClassifier(TrainablePipe):
    """Writes nested spans to `doc.spans[spans_key]`, and their scores to its attrs.

    `threshold` and `label_thresholds` are not saved with the weights, so they can be
    set at load, or changed at any time.
    """

    model: SpanModel

    def __init__(
        self,
        vocab: Vocab,
        model: SpanModel,
        name: str,
        *,
        spans_key: str,
        threshold: float,
        label_thresholds: dict[str, float],
        set_ents: bool,
        suggester: Suggester | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.key = spans_key
        self.threshold = threshold
        self.label_thresholds = dict(label_thresholds)
        self.set_ents = set_ents
        self.suggester = suggester
        self.scorer = scorer
        self._declared_labels: set[str] = set()
        self._unmarked_weight: float | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        trained = [label for head in self.model.network.heads for label in head.labels]
        return tuple(trained or sorted(self._declared_labels))

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        """Declare a label before `initialize`. Afterwards, use `learn_labels`."""
        if label in self.labels:
            return 0
        if self.model.network.heads:
            raise _unknown_labels([label])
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

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Sequence[Sequence[ScoredSpan]]
    ) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            tokens = word_tokens(doc)
            mentions = [
                Mention(tokens[start].i, tokens[end - 1].i + 1, label, score)
                for start, end, label, score in found
            ]
            scores = numpy.array([span.score for span in found], numpy.float32)
            spans = _spans(doc, mentions)
            doc.spans[self.key] = SpanGroup(
                doc, name=self.key, attrs={"scores": scores}, spans=spans
            )
            if self.set_ents:
                # Entities that an earlier component found stay, and come first.
                free = [
                    mention
                    for mention, span in zip(mentions, spans, strict=True)
                    if not any(token.ent_type for token in span)
                ]
                doc.ents = (*doc.ents, *_spans(doc, flat_view(free)))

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
        if unknown := _labels_in(targets).difference(self.labels):
            raise _unknown_labels(sorted(unknown))
        unmarked_weight = self._unmarked_weight
        if unmarked_weight is None:
            # A loaded model has not seen the whole corpus, so the batch stands for it.
            unmarked_weight = unmarked_weight_for(texts, targets, self.labels)
        with self.model.encoding(docs, is_train=True, dropout=drop) as encode:
            for head in heads:
                head.max_width = max(head.max_width, choose_max_width(targets))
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
    ) -> None:
        validate_get_examples(get_examples, "SpanPrototypeClassifier.initialize")
        examples = [example for example in get_examples() if len(example.predicted)]
        declared = self._declared_labels.union(labels or ())
        if declared and not any(example.reference.spans for example in examples):
            texts = texts_of([example.predicted for example in examples], None)
            targets = [SpanTargets() for _ in examples]
        else:
            texts, targets = self._read(examples, report=True)
        labels = sorted(declared | _labels_in(targets))
        if not labels:
            raise _nothing_to_learn()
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
        self._add_head(head)
        self._unmarked_weight = unmarked_weight_for(texts, targets, labels)

    def learn_labels(
        self, examples: Iterable[Example], *, nlp: Language | None = None, seed: int = 0
    ) -> list[str]:
        """Learn the labels that are new in `examples`, and return them.

        What the model finds for its other labels does not change. Pass `nlp` if the
        model listens to another component.
        """
        examples, heads = list(examples), self._heads()
        texts, targets = self._read(examples, report=True)
        labels = sorted(_labels_in(targets).difference(self.labels))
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

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, spans_key=self.key) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.model.from_bytes(bytes_data)
        return self._loaded()

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        self.model.to_disk(path)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        self.model.from_disk(path)
        return self._loaded()

    def _loaded(self) -> Self:
        for label in self.labels:
            self.vocab.strings.add(label)
        self._check_thresholds()
        return self

    def _add_head(self, head: SpanHead) -> None:
        self.model.network.add_head(head)
        self._loaded()

    def _heads(self) -> list[SpanHead]:
        if not self.model.network.heads:
            raise InputError(
                f"The component '{self.name}' is not trained. Load a trained "
                "pipeline, or call nlp.initialize with examples."
            )
        return self.model.network.heads

    def _read(
        self, examples: Sequence[Example], *, report: bool = False
    ) -> tuple[list[Text], list[SpanTargets]]:
        texts = texts_of([example.predicted for example in examples], self.suggester)
        alignments = [
            align_example(example, text, self.key)
            for example, text in zip(examples, texts, strict=True)
        ]
        if report:
            print(describe_examples(alignments, texts), flush=True)
        return texts, [alignment.targets for alignment in alignments]

    def _prepared(self, docs: list[Doc], nlp: Language | None) -> list[Doc]:
        """Copies of the Docs, with the vectors of the component that is listened to."""
        docs = [doc.copy() for doc in docs]
        for _, component in nlp.components if nlp else ():
            if self.name in getattr(component, "listening_components", ()):
                docs = list(component.pipe(docs))  # type: ignore[attr-defined]
        return docs

    def _threshold_of(self, label: str) -> float:
        return self.label_thresholds.get(label, self.threshold)

    def _check_thresholds(self) -> None:
        if unknown := sorted(self.label_thresholds.keys() - self.labels):
            raise InputError(
                f"A threshold is set for {unknown}, but the model's labels are "
                f"{list(self.labels)}. Correct the spelling."
            )
        for value in (self.threshold, *self.label_thresholds.values()):
            if not 0 <= value <= 1:
                raise InputError(f"A threshold is {value}. Give one from 0 to 1.")


def _spans(doc: Doc, mentions: Iterable[Mention]) -> list[Span]:
    return [Span(doc, m.start, m.end, m.label) for m in mentions]


def _labels_in(targets: Iterable[SpanTargets]) -> set[str]:
    return {span.label for target in targets for span in target.positive}


def _nothing_to_learn() -> InputError:
    return InputError(
        "The examples hold no span that can be used. Mark at least one entity that "
        "starts and ends at the edge of a word."
    )


def _unknown_labels(labels: list[str]) -> InputError:
    return InputError(
        f"The model was not trained with the labels {labels}. Teach them from "
        "examples with `fewner add-label` or the component's learn_labels."
    )
