"""The span_prototype_classifier component."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Optimizer

from ..errors import InputError
from ..formats.descriptions import read_descriptions
from ..model.decoding import ScoredSpan
from ..model.head import Head
from ..model.prediction import predict_spans
from ..supervision.alignment import choose_max_width
from ..supervision.learning import accumulate_gradients, unmarked_weight_for
from ..supervision.nestings import ruled_out_nestings, seen_nestings
from ..supervision.new_labels import train_new_head
from ..supervision.starting import label_words, prototype_sample, start_head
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
        texts, targets = self._read_known(examples)
        for index, example in enumerate(examples):
            if stand_in := self.stand_ins.get(example.text):
                texts[index], targets[index] = stand_in()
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
        descriptions: str | None = None,
        cache: str | None = None,
    ) -> None:
        """`descriptions` is a table that says what each label means."""
        validate_get_examples(get_examples, "SpanPrototypeClassifier.initialize")
        self._declare_scores(nlp)
        self.restart(
            distinct(get_examples()),
            nlp=nlp,
            labels=labels,
            descriptions=descriptions,
            cache=cache,
            report=True,
        )

    def restart(
        self,
        examples: list[Example],
        *,
        nlp: Language | None,
        labels: list[str] | None = None,
        descriptions: str | None = None,
        cache: str | None = None,
        report: bool = False,
    ) -> None:
        """Forget all training, and start from the source weights and the examples."""
        declared = self._declared_labels.union(labels or ())
        if declared and not any(example.reference.spans for example in examples):
            texts = texts_of([example.predicted for example in examples], None)
            targets = [SpanTargets() for _ in examples]
        else:
            texts, targets = self.read(examples, report=report)
        labels = sorted(declared | labels_in(targets))
        if not labels:
            raise nothing_to_learn()
        meanings = read_descriptions(Path(descriptions), labels) if descriptions else {}
        marked = [index for index, x in enumerate(examples) if not self._is_raw(x)]
        own_texts, own = [texts[i] for i in marked], [targets[i] for i in marked]
        # Raw text must not count against a label that only the examples have.
        self._unmarked_weight = unmarked_weight_for(own_texts, own, labels)
        # Where marked mentions will do, guesses would only bring in their errors.
        shown = marked if labels_in(own) >= labels_in(targets) else range(len(examples))
        picked = prototype_sample([targets[index] for index in shown])
        sample = [shown[place] for place in picked] or [0]
        docs = self._prepared([examples[index].predicted for index in sample], nlp)
        labelled_words = sum(len(text.words) for text in own_texts)
        self.model.start(docs, texts, labelled_words=labelled_words, cache=cache)
        if report:
            self._report_start(has_descriptions=bool(meanings))
        names = [label_words(label, meanings) for label in labels]
        with self.model.encoding(docs) as encode:
            head = start_head(
                partial(self.model.new_head, labels, choose_max_width(targets)),
                [texts[index] for index in sample],
                [targets[index] for index in sample],
                encode,
                names if self.model.finder else (),
            )
        head.ruled_out = ruled_out_nestings(targets, labels)
        self._add_head(head)

    def learn_labels(
        self, examples: Iterable[Example], *, nlp: Language | None = None, seed: int = 0
    ) -> list[str]:
        """Learn the labels that are new in `examples`, and return them.

        What the model finds for its other labels does not change. Pass `nlp` if the
        model listens to another component.
        """
        examples, heads = list(examples), self._heads()
        texts, targets = self.read(examples, report=True)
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

    def _is_raw(self, example: Example) -> bool:
        is_guessed = example.text in self.guessed_targets
        return is_guessed and not example.reference.spans.get(self.key)

    def _report_start(self, *, has_descriptions: bool) -> None:
        encoder = self.model.network.encoder
        if encoder and encoder.settings.source and not encoder.finder:
            print(
                "The built-in source weights are for the default encoder and depth, so "
                "training starts without any. `fewner pretrain` makes some for yours."
            )
        if has_descriptions and not self.model.finder:
            print("The descriptions are not used: that needs source weights.")

    def _add_head(self, head: Head) -> None:
        self.model.network.add_head(head)
        self._loaded()

    def _heads(self) -> list[Head]:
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
