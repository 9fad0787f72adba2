"""What is known of a model's making. It is kept in meta.json, and names no path."""

from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language

from ...components.corpus import Corpus
from ...components.factories import PU_TRAINER
from ...components.span_component import SpanComponent
from ...model.source import BUILT_IN

KEY = "spacy_fewner"
# The settings of a model that name the weights it starts from.
WEIGHT_SETTINGS = ("encoder", "source", "forwards", "backwards", "name")


def note_training(nlp: Language) -> None:
    """Record what an initialized pipeline learns from, while its paths are known."""
    config = nlp.config.interpolate()
    facts: dict[str, Any] = {"release": version("spacy_fewner")}
    (corpus,) = util.resolve_dot_names(config, [config["training"]["train_corpus"]])
    if isinstance(corpus, Corpus):
        labels = Counter(s.label for record in corpus.labelled for s in record.spans)
        facts["example_words"], facts["raw_words"] = corpus.sizes
        facts["example_spans"] = dict(sorted(labels.items()))
    facts["taught_by_dictionary"] = PU_TRAINER in nlp.pipe_factories.values()
    for name, component in nlp.pipeline:
        model = config["components"][name].get("model", {})
        if nlp.pipe_factories[name] == "transformer":
            facts["encoder"] = without_folder(model["name"])
        elif isinstance(component, SpanComponent) and component.model.settings:
            settings = component.model.settings
            facts["encoder"] = without_folder(settings.name)
            if settings.source and component.model.network.encoder.finder:
                facts["source"] = without_folder(settings.source)
        elif model.get("forwards"):
            files = model["forwards"], model["backwards"]
            facts["encoder"] = " and ".join(map(without_folder, files))
    nlp.meta[KEY] = facts


def note_teacher(nlp: Language, teacher: Language, *, words: int) -> None:
    """Record that the model learnt from what `teacher` found in so many words."""
    facts = nlp.meta.setdefault(KEY, {})
    # What training took for examples and an encoder was made from the teacher.
    for name in ("example_words", "example_spans", "raw_words", "encoder"):
        facts.pop(name, None)
    facts["distilled_words"] = words
    facts["teacher"] = teacher.meta.get(KEY, {})
    # Those say how well it agrees with its teacher, not how right it is.
    nlp.meta.pop("performance", None)


def note_labels(nlp: Language, labels: list[str]) -> None:
    """Record labels that were added later. Scores from before them no longer hold."""
    facts = nlp.meta.setdefault(KEY, {})
    facts["added_labels"] = [*facts.get("added_labels", ()), *labels]
    facts.pop("test_scores", None)
    nlp.meta.pop("performance", None)


def note_test_scores(nlp: Language, report: dict[str, Any]) -> None:
    """Record the report of `fewner evaluate`."""
    scores = {name: report[name] for name in ("p", "r", "f", "gold")}
    nlp.meta.setdefault(KEY, {})["test_scores"] = scores


def without_folder(value: str) -> str:
    """A name on the hub as it is, and a path as "./name", which the hub never has."""
    path = Path(value)
    is_path = path.is_absolute() or (path.exists() and value != BUILT_IN)
    return f"./{path.resolve().name}" if is_path and path.name else value
