"""The card as Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from spacy.language import Language

from ...components.matcher import DictionaryMatcher
from ...components.span_component import SpanComponent
from ...model.source import BUILT_IN
from .facts import KEY, WEIGHT_SETTINGS

_SOURCE_LICENCE = "CC-BY-SA-4.0"
_SOURCE_CORPORA = (
    "Few-NERD (Ding et al., 2021), CrossNER (Liu et al., 2021), MultiCoNER II (Fetahu "
    "et al., 2023), LitBank (Bamman et al., 2019), Wikigold (Balasuriya et al., 2009) "
    "and NewsEye (Hamdi et al., 2021)"
)
_OTHER_LICENCES = "The training data: as their owner says. spacy_fewner's code: MIT."
_ENCODER_LICENCES = {
    "google-bert/bert-base-multilingual-cased": "Apache-2.0",
    "google-bert/bert-base-cased": "Apache-2.0",
    "google-bert/bert-base-uncased": "Apache-2.0",
    "distilbert/distilbert-base-uncased": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/xlm-roberta-base": "MIT",
}


def format_card(nlp: Language, *, has_words: bool) -> str:
    """`has_words` tells that the saved vocabulary lists the training text's words."""
    facts = nlp.meta.get(KEY, {})
    sections = {
        "Labels": _labels(nlp),
        "Trained from": _origins(facts),
        "What it contains": _contents(nlp, has_words),
        "Scores": _scores(nlp),
        "Settings": _settings(nlp),
        "Licences": [*_licences(facts), _OTHER_LICENCES],
    }
    return "\n".join(
        f"## {title}\n\n" + "".join(f"- {line}\n" for line in lines)
        for title, lines in sections.items()
    )


def licence_of(nlp: Language) -> str:
    """The terms of the weights that the model holds, or nothing if one is unknown."""
    facts = nlp.meta.get(KEY, {})
    licences = [_ENCODER_LICENCES.get(facts["encoder"])] if "encoder" in facts else []
    if "source" in facts:
        licences.append(_SOURCE_LICENCE if facts["source"] == BUILT_IN else None)
    return " AND ".join(filter(None, licences)) if all(licences) else ""


def _classifiers(nlp: Language) -> list[tuple[str, SpanComponent]]:
    return [(name, x) for name, x in nlp.components if isinstance(x, SpanComponent)]


def _labels(nlp: Language) -> Iterator[str]:
    for _, classifier in _classifiers(nlp):
        labels = ", ".join(map(_literal, classifier.labels))
        yield f"In the span group {_literal(classifier.key)}: {labels}"


def _origins(facts: dict[str, Any]) -> list[str]:
    lines = []
    if "distilled_words" in facts:
        lines.append(
            f"Distilled from another model's spans in {facts['distilled_words']:,} "
            "words of raw text. That model was trained from:"
            + "".join(f"\n  - {line}" for line in _origins(facts["teacher"]))
        )
    if spans := facts.get("example_spans"):
        counts = ", ".join(f"{_literal(label)} {n:,}" for label, n in spans.items())
        lines.append(f"Examples of {facts['example_words']:,} words: {counts}")
    if facts.get("taught_by_dictionary"):
        lines.append("A dictionary's matches")
    if facts.get("raw_words"):
        lines.append(f"{facts['raw_words']:,} words of raw text")
    if labels := facts.get("added_labels"):
        lines.append(f"Later examples of {', '.join(map(_literal, labels))}")
    if "encoder" in facts:
        lines.append(f"The encoder {_literal(facts['encoder'])}")
    if "source" in facts:
        lines.append(f"The source weights {_literal(facts['source'])}")
    return lines or ["Not recorded"]


def _contents(nlp: Language, has_words: bool) -> Iterator[str]:
    matchers = [x for _, x in nlp.components if isinstance(x, DictionaryMatcher)]
    for matcher in matchers:
        yield (
            f"**The whole dictionary**, as plain text: "
            f"{len(matcher.lexicon.dictionary.terms):,} terms with their labels and "
            "identifiers, and any list of excluded terms."
        )
    if not matchers:
        yield "No dictionary."
    if has_words:
        yield (
            "**Each word of the training text**, though not their order, in "
            "`vocab/strings.json`. Other components of the pipeline may need them."
        )
    else:
        yield "No example text and no raw text, nor a list of their words."
    yield "Weights, which like any model's may reveal names that it was trained on."


def _scores(nlp: Language) -> list[str]:
    lines, dev = [], nlp.meta.get("performance", {})
    if test := nlp.meta.get(KEY, {}).get("test_scores"):
        lines.append(f"On {test['gold']:,} test spans: {_prf(*map(test.get, 'prf'))}")
    for _, classifier in _classifiers(nlp):
        own = [dev.get(f"spans_{classifier.key}_{name}") for name in "prf"]
        if any(own):
            scores = _prf(*(100 * (score or 0) for score in own))
            lines.append(f"On the dev texts, which also chose the model: {scores}")
    return lines or ["None are known. `fewner evaluate` scores it on your own texts."]


def _prf(precision: float, recall: float, f: float) -> str:
    return f"precision {precision:.1f}, recall {recall:.1f}, F1 {f:.1f} (exact match)"


def _settings(nlp: Language) -> Iterator[str]:
    config = nlp.config.interpolate()
    training = config["training"]
    yield f"Pipeline: {', '.join(map(_literal, nlp.pipe_names))}"
    for name, classifier in _classifiers(nlp):
        settings = {"threshold": classifier.threshold, **classifier.label_thresholds}
        settings |= config["components"][name]["model"]
        yield f"{_literal(name)}: " + ", ".join(
            _literal(f"{key}={value}")
            for key, value in settings.items()
            if not isinstance(value, dict | None) and key not in WEIGHT_SETTINGS
        )
    yield f"Seed {training['seed']}, {training['max_steps']:,} steps."
    yield "`config.cfg` has every setting."


def _licences(facts: dict[str, Any]) -> Iterator[str]:
    if encoder := facts.get("encoder"):
        licence = _ENCODER_LICENCES.get(encoder, "not known here, so see its own card")
        yield f"The encoder {_literal(encoder)}: {licence}."
    if facts.get("source") == BUILT_IN:
        yield (
            f"spacy_fewner's source weights, which are part of it: {_SOURCE_LICENCE}. "
            "Pass the model on under that licence, and with this credit: they were "
            f"trained on {_SOURCE_CORPORA}."
        )
    elif source := facts.get("source"):
        yield f"The source weights {_literal(source)}: as the corpora that made them."
    if "teacher" in facts:
        yield (
            "Its wordpiece vectors come from its teacher's own encoder or, if that had "
            "none, from multilingual BERT (Apache-2.0). The teacher's licences:"
            + "".join(f"\n  - {line}" for line in _licences(facts["teacher"]))
        )


def _literal(text: str) -> str:
    """Inline code, in which no character of a user's label means anything."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
