"""The component factories.

spaCy imports this module for every pipeline, even a blank one, so the model code is
imported only once a component is made.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..records import MAX_TEXT_CHARACTERS

CLASSIFIER = "span_prototype_classifier"
MATCHER = "dictionary_matcher"
PU_TRAINER = "pu_trainer"
AUGMENTER = "pseudo_label_augmenter"


@Language.factory(
    CLASSIFIER,
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_fewner.SpanModel.v1"},
        "spans_key": "sc",
        "threshold": 0.3,
        "label_thresholds": {},
        "set_ents": False,
        "suggester": None,
        "scorer": {"@scorers": "spacy_fewner.SpanScorer.v1"},
    },
)
def make_span_prototype_classifier(
    nlp: Language,
    name: str,
    model: Model,  # type: ignore[type-arg]
    spans_key: str,
    threshold: float,
    label_thresholds: dict[str, float],
    set_ents: bool,
    suggester: Callable | None,  # type: ignore[type-arg]
    scorer: Callable | None,  # type: ignore[type-arg]
) -> Any:
    from .classifier import SpanPrototypeClassifier
    from .span_model import SpanModel
    from .tagger import WordTagger
    from .tagger_model import TaggerModel

    if not isinstance(model, SpanModel | TaggerModel):
        raise TypeError(
            f"The model of '{name}' must be one of spacy_fewner's, such as "
            "SpanModel.v1, or Tok2VecSpanModel.v1 around a tok2vec layer."
        )
    if not model.layers:
        # spaCy's limit guards against memory that grows with the text. Ours does not.
        nlp.max_length = max(nlp.max_length, MAX_TEXT_CHARACTERS)
    kind = SpanPrototypeClassifier if isinstance(model, SpanModel) else WordTagger
    return kind(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        label_thresholds=label_thresholds,
        set_ents=set_ents,
        suggester=suggester,
        scorer=scorer,
    )


@Language.factory(
    MATCHER,
    assigns=["doc.spans"],
    default_config={
        "spans_key": "dictionary",
        "longest": False,
        "fold_case": True,
        "fold_accents": True,
        "fold_uv": False,
        "fold_ijy": False,
        "rules": [],
        "max_edits": 0,
    },
)
def make_dictionary_matcher(
    nlp: Language,
    name: str,
    spans_key: str,
    longest: bool,
    fold_case: bool,
    fold_accents: bool,
    fold_uv: bool,
    fold_ijy: bool,
    rules: list[list[str]],
    max_edits: int,
) -> Any:
    from ..lexicon.folding import Folding
    from .matcher import DictionaryMatcher

    return DictionaryMatcher(
        name,
        spans_key=spans_key,
        longest=longest,
        folding=Folding(fold_case, fold_accents, fold_uv, fold_ijy, rules),
        max_edits=max_edits,
    )


@Language.factory(
    PU_TRAINER,
    default_config={
        "priors": {},
        "positive_weight": None,
        "threshold": None,
        "steps": None,
        "coverage": None,
        "nested": True,
        "variants": True,
        "cupul": None,
    },
)
def make_pu_trainer(
    nlp: Language,
    name: str,
    priors: dict[str, float],
    positive_weight: float | None,
    threshold: float | None,
    steps: int | None,
    coverage: float | None,
    nested: bool,
    variants: bool,
    cupul: Any,
) -> Any:
    from ..supervision.voting.discovery import Settings
    from .pu_trainer import PuTrainer

    given = Settings(priors, positive_weight, threshold, steps, coverage)
    return PuTrainer(name, given=given, nested=nested, variants=variants, cupul=cupul)


@Language.factory(
    AUGMENTER,
    default_config={
        "rounds": 1,
        "confidence": 0.5,
        "margin": False,
        "insertion": False,
        "mask_rate": 0.1,
        "steps": 80,
        "learn_rate": 0.001,
    },
)
def make_pseudo_label_augmenter(
    nlp: Language,
    name: str,
    rounds: int,
    confidence: float,
    margin: bool,
    insertion: bool,
    mask_rate: float,
    steps: int,
    learn_rate: float,
) -> Any:
    from ..supervision.pseudo.settings import SelfTraining
    from .augmenter import PseudoLabelAugmenter

    return PseudoLabelAugmenter(
        name,
        SelfTraining(
            rounds, confidence, margin, insertion, mask_rate, steps, learn_rate
        ),
    )
