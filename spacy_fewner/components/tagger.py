"""The span_prototype_classifier as a flat word tagger, as in the CuPUL papers."""

from collections.abc import Callable, Iterable

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer
from torch.nn import functional

from ..errors import InputError
from ..model.decoding import ScoredSpan
from ..model.encoder import WordEncoder
from ..model.tagging.tagger import Tagger
from ..nesting import flat_view
from ..records import Mention
from ..supervision.targets import SpanTargets
from .doc_words import texts_of
from .examples import distinct
from .span_component import SpanComponent, labels_in, nothing_to_learn
from .tagger_model import TaggerModel


class WordTagger(SpanComponent):
    """Learns the outermost spans of fully marked text, unless pu_trainer trains it."""

    model: TaggerModel

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.network.head.labels if self.model.network else ()

    @torch.inference_mode()
    def predict(self, docs: Iterable[Doc]) -> list[list[ScoredSpan]]:
        head = self._tagger().head
        self._check_thresholds()
        return [
            [s for s in head.spans_of(own) if s.score >= self._threshold_of(s.label)]
            if len(own)
            else []
            for own in self.model.emissions(texts_of(list(docs), None))
        ]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        tagger, losses = self._tagger(), {} if losses is None else losses
        texts, targets = self._read_known(distinct(examples))
        if not texts:
            return losses
        if isinstance(tagger.encoder, WordEncoder):
            tagger.encoder.make_tunable()
        emissions = self.model.emissions(texts, drop)
        tags = [
            tagger.head.tags_of(_outermost(target), len(text.words))
            for text, target in zip(texts, targets, strict=True)
        ]
        if tagger.head.crf:
            loss = tagger.head.crf.loss(emissions, tags) / sum(map(len, tags))
        else:
            loss = functional.cross_entropy(torch.cat(emissions), torch.cat(tags))
        torch.autograd.backward(loss)
        losses[self.name] = losses.get(self.name, 0.0) + loss.item()
        if sgd:
            self.finish_update(sgd)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        descriptions: str | None = None,
        cache: str | None = None,
    ) -> None:
        """Every recipe passes `descriptions` and `cache`, but a tagger uses neither."""
        if descriptions:
            raise InputError("A tagger reads no descriptions. Leave them out.")
        self._declare_scores(nlp)
        texts, targets = self.read(distinct(get_examples()), report=True)
        if not (labels := sorted(labels_in(targets))):
            raise nothing_to_learn()
        if lost := sum(len(t.positive) - len(_outermost(t)) for t in targets):
            print(f"A tagger is flat, so {lost:,} spans inside others are not learnt.")
        self.adopt(self.model.untrained([text.words for text in texts], labels))

    def adopt(self, tagger: Tagger) -> None:
        self.model.network = tagger
        self._loaded()

    def _tagger(self) -> Tagger:
        if self.model.network is None:
            raise self._not_trained()
        return self.model.network


def _outermost(targets: SpanTargets) -> list[tuple[int, int, str]]:
    if targets.complete is not True:
        raise InputError(
            "A tagger learns from fully marked text alone. For partly marked text, "
            "leave --config out. With a pu_trainer, freeze the classifier, as "
            "`fewner config cupul-stacked` does."
        )
    flat = flat_view(Mention(*span[:3]) for span in targets.positive)
    return [(span.start, span.end, span.label) for span in flat]
