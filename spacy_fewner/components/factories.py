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

    if not isinstance(model, SpanModel):
        raise TypeError(
            f"The model of '{name}' must be spacy_fewner.SpanModel.v1, or "
            "spacy_fewner.Tok2VecSpanModel.v1 around a tok2vec layer."
        )
    if model.settings:
        # spaCy's limit guards against memory that grows with the text. Ours does not.
        nlp.max_length = max(nlp.max_length, MAX_TEXT_CHARACTERS)
    # A factory's own score weights are fixed, and could name only one key.
    weights = nlp._config["training"].setdefault("score_weights", {})
    for score, weight in {"f": 1.0, "p": 0.0, "r": 0.0, "per_type": None}.items():
        weights.setdefault(f"spans_{spans_key}_{score}", weight)
    return SpanPrototypeClassifier(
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
