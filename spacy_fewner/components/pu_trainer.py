"""The pu_trainer component, which works once, when the pipeline is initialized."""

from collections import ChainMap
from collections.abc import Callable, Iterable
from dataclasses import replace

import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..supervision.checkpoints import State, once
from ..supervision.cupul.settings import CupulSettings
from ..supervision.cupul.training import train_cupul
from ..supervision.matched import MatchedCorpus
from ..supervision.targets import Labelled, SpanTargets
from ..supervision.vectors import encode_in_batches
from ..supervision.voting.discovery import Settings, discover
from ..supervision.voting.targets import voted_targets
from .examples import distinct
from .known_names import MatchedExamples
from .matcher import DictionaryMatcher
from .neighbours import check_own_encoder, first_of
from .span_component import SpanComponent, labels_in
from .tagger import WordTagger

_NO_NEIGHBOURS = (
    "pu_trainer needs a dictionary_matcher before it in the pipeline and a "
    "span_prototype_classifier after it. Start from `fewner config dictionary`."
)


class PuTrainer(Pipe):
    """Gives the span model targets for the raw texts, or trains a tagger by CuPUL."""

    def __init__(
        self,
        name: str,
        *,
        given: Settings,
        nested: bool,
        variants: bool,
        cupul: CupulSettings | None,
    ) -> None:
        self.name = name
        self.given = given
        self.nested = nested
        self.variants = variants
        self.cupul = cupul

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cache: str | None = None,
    ) -> None:
        """`cache` is a folder that keeps the texts' vectors for the next run."""
        assert nlp is not None
        place = nlp.component_names.index(self.name)
        matcher = first_of(DictionaryMatcher, nlp.components[:place], _NO_NEIGHBOURS)
        classifier = first_of(SpanComponent, nlp.components[place:], _NO_NEIGHBOURS)
        self._check(classifier)
        matched = MatchedExamples(
            distinct(get_examples()), matcher.lexicon, classifier.key
        )
        self.given.check_labels(matched.corpus.labels)
        if isinstance(classifier, WordTagger):
            self._train_tagger(classifier, matched.corpus, cache)
        else:
            self._supply_targets(classifier, matched, cache)

    def _check(self, classifier: SpanComponent) -> None:
        check_own_encoder(classifier, "pu_trainer", "dictionary")
        if isinstance(classifier, WordTagger) != bool(self.cupul) or (
            isinstance(classifier, WordTagger) and classifier.model.shape.crf
        ):
            raise InputError(
                "pu_trainer's cupul setting and a tagger without a CRF go together. "
                "Start from `fewner config cupul-xlmr` or cupul-stacked."
            )

    def _supply_targets(
        self, classifier: SpanComponent, matched: MatchedExamples, cache: str | None
    ) -> None:
        corpus = matched.corpus
        vectors = classifier.model.untuned_vectors(corpus.texts, cache)

        def vote() -> State:
            near = matched.near_matches if self.variants else list
            found = discover(corpus, torch.cat(vectors), self.given, near)
            targets = voted_targets(
                found.corpus, found.votes, found.threshold, nested=self.nested
            )
            return [found.describe(), [target.positive for target in targets]], {}

        (description, voted), _ = once("voters", vote)
        print(description, flush=True)
        targets = [SpanTargets([Labelled(*span) for span in own]) for own in voted]
        if lost := sorted(set(corpus.labels) - labels_in(targets)):
            print(
                f"No name was given the labels {lost}: each of their terms also has a "
                "likelier label, or lies in a longer name. Add terms of their own."
            )
        if matched.has_other_labels:
            for target in targets:
                target.complete = frozenset(corpus.labels)
        classifier.guessed_targets = dict(zip(matched.texts, targets, strict=True))

    def _train_tagger(
        self, classifier: WordTagger, corpus: MatchedCorpus, cache: str | None
    ) -> None:
        assert self.cupul is not None
        template = classifier.model.untrained(corpus.texts, corpus.labels)
        if classifier.model.settings:
            vectors = torch.cat(classifier.model.untuned_vectors(corpus.texts, cache))
        else:
            texts = [tuple(words) for words in corpus.texts]
            known = ChainMap(*encode_in_batches(template.encoder, texts))
            vectors = torch.cat([known[words] for words in texts])
        # The papers take their priors from gold labels, and we have none.
        found = discover(corpus, vectors, replace(self.given, positive_weight=None))
        share = sum(found.priors.values())
        # Names weigh as much as other words, and up to twice that if few are listed.
        weight = (
            self.given.positive_weight or (2 - found.coverage) * (1 - share) / share
        )
        print(replace(found, positive_weight=weight).describe(), flush=True)
        classifier.adopt(
            train_cupul(
                template,
                corpus,
                vectors,
                self.cupul,
                priors=found.priors,
                positive_weight=weight,
            )
        )
