"""A component that hands the classifier the dictionary's matches just as they are."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from spacy_fewner.components.examples import distinct
from spacy_fewner.components.known_names import MatchedExamples
from spacy_fewner.components.matcher import DictionaryMatcher
from spacy_fewner.components.neighbours import first_of
from spacy_fewner.components.span_component import SpanComponent
from spacy_fewner.components.span_model import SpanModel
from spacy_fewner.supervision.matched import MatchedCorpus
from spacy_fewner.supervision.targets import Labelled, SpanTargets
from spacy_fewner.supervision.voting.discovery import Settings, discover

_NO_NEIGHBOURS = (
    "match_labeller needs a dictionary_matcher and a span_prototype_classifier in the "
    "pipeline. Start from `fewner config bond`."
)


class MatchLabeller(Pipe):
    """Takes pu_trainer's place. With `priors`, the head gets its estimate of them."""

    def __init__(self, name: str, *, priors: bool) -> None:
        self.name = name
        self.priors = priors

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cache: str | None = None,
    ) -> None:
        assert nlp is not None
        matcher = first_of(DictionaryMatcher, nlp.components, _NO_NEIGHBOURS)
        classifier = first_of(SpanComponent, nlp.components, _NO_NEIGHBOURS)
        examples, model = distinct(get_examples()), classifier.model
        matched = MatchedExamples(examples, matcher.lexicon, classifier.key)
        corpus = matched.corpus
        targets = longest_matches(corpus)
        classifier.guessed_targets = dict(zip(matched.texts, targets, strict=True))
        if self.priors and isinstance(model, SpanModel):
            vectors = torch.cat(model.untuned_vectors(corpus.texts, cache))
            priors = discover(corpus, vectors, Settings()).priors
            model.make_head = partial(model.make_head, priors=priors)


def longest_matches(corpus: MatchedCorpus) -> list[SpanTargets]:
    """Flat targets. Of a term's labels, the one that its words most often have wins."""
    uses = Counter(
        (word, label)
        for name in corpus.outer
        for word in name.term.split()
        for label in name.labels
    )
    targets = [SpanTargets() for _ in corpus.texts]
    for start, end, term, labels in corpus.outer:
        label = max(sorted(labels), key=lambda x: sum(uses[w, x] for w in term.split()))
        text = bisect_right(corpus.edges, start) - 1
        first = corpus.edges[text]
        targets[text].positive.append(Labelled(start - first, end - first, label))
    return targets


@Language.factory("match_labeller", default_config={"priors": False})
def make_match_labeller(nlp: Language, name: str, priors: bool) -> MatchLabeller:
    return MatchLabeller(name, priors=priors)
