"""What a span component does whichever model it has: annotate, score and save."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError
from ..model.decoding import ScoredSpan
from ..model.passages import Text
from ..nesting import flat_view
from ..records import Mention
from ..supervision.targets import SpanTargets
from .doc_words import Suggester, texts_of, word_indices
from .examples import align_example, describe_examples
from .torch_model import TorchModel


class SpanComponent(TrainablePipe):
    """Writes spans to `doc.spans[spans_key]`, and their scores to its attrs.

    `threshold` and `label_thresholds` are not saved with the weights, so they can be
    set at load, or changed at any time.
    """

    model: TorchModel

    def __init__(
        self,
        vocab: Vocab,
        model: TorchModel,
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
        # By text, what an earlier stage of training made of it.
        self.guessed_targets: dict[str, SpanTargets] = {}
        # By text, what makes the example that training sees in its place.
        self.stand_ins: dict[str, Callable[[], tuple[Text, SpanTargets]]] = {}
        self._declared_labels: set[str] = set()
        self._unmarked_weight: float | None = None

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Sequence[Sequence[ScoredSpan]]
    ) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            tokens = word_indices(doc)
            mentions = [
                Mention(tokens[start], tokens[end - 1] + 1, label, score)
                for start, end, label, score in found
            ]
            scores = numpy.array([span.score for span in found], numpy.float32)
            spans = _spans(doc, mentions)
            _link(spans, doc, self.key)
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
                entities = _spans(doc, flat_view(free))
                _link(entities, doc, self.key)
                doc.ents = (*doc.ents, *entities)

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

    def _declare_scores(self, nlp: Language | None) -> None:
        """A factory's own score weights are fixed, and could name only one key."""
        weights = nlp.config["training"]["score_weights"] if nlp else {}
        for score, weight in {"f": 1.0, "p": 0.0, "r": 0.0, "per_type": None}.items():
            weights.setdefault(f"spans_{self.key}_{score}", weight)

    def _loaded(self) -> Self:
        for label in self.labels:
            self.vocab.strings.add(label)
        self._check_thresholds()
        return self

    def read(
        self, examples: Sequence[Example], *, report: bool = False
    ) -> tuple[list[Text], list[SpanTargets]]:
        """The examples as the model sees them, with any guessed targets filled in."""
        texts = texts_of([example.predicted for example in examples], self.suggester)
        alignments = [
            align_example(example, text, self.key)
            for example, text in zip(examples, texts, strict=True)
        ]
        if report and any(alignment.total for alignment in alignments):
            print(describe_examples(alignments, texts), flush=True)
        return texts, [
            alignment.targets.filled_in(self.guessed_targets.get(example.text))
            for alignment, example in zip(alignments, examples, strict=True)
        ]

    def _read_known(
        self, examples: Sequence[Example]
    ) -> tuple[list[Text], list[SpanTargets]]:
        texts, targets = self.read(examples)
        if unknown := labels_in(targets).difference(self.labels):
            raise unknown_labels(sorted(unknown))
        return texts, targets

    def _not_trained(self) -> InputError:
        return InputError(
            f"The component '{self.name}' is not trained. Load a trained pipeline, "
            "or call nlp.initialize with examples."
        )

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


def _link(spans: list[Span], doc: Doc, own_key: str) -> None:
    """Give each span the identifier that the Doc's other groups agree on for it."""
    known: dict[tuple[int, int, int], set[int]] = {}
    for key, group in doc.spans.items():
        for other in group if key != own_key else ():
            if other.kb_id:
                place = other.start, other.end, other.label
                known.setdefault(place, set()).add(other.kb_id)
    for span in spans:
        if len(identifiers := known.get((span.start, span.end, span.label), ())) == 1:
            span.kb_id = min(identifiers)


def labels_in(targets: Iterable[SpanTargets]) -> set[str]:
    return {span.label for target in targets for span in target.positive}


def nothing_to_learn() -> InputError:
    return InputError(
        "The examples hold no span that can be used. Mark at least one entity that "
        "starts and ends at the edge of a word."
    )


def unknown_labels(labels: list[str]) -> InputError:
    return InputError(
        f"The model was not trained with the labels {labels}. Teach them from "
        "examples with `fewner add-label` or the component's learn_labels."
    )
