"""Write the options of `fewner train` into a config."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..components.corpus import Corpus
from ..components.factories import AUGMENTER, CLASSIFIER, MATCHER, PU_TRAINER
from ..errors import InputError
from ..formats.reading import check_apart
from ..formats.source import ORDINARY, Layout
from ..model.huggingface import check_encoder
from .budget import scale_to_data, set_steps
from .config import DEFAULT_RECIPE, DICTIONARY_RECIPE, SELF_TRAINING_RECIPE, load_recipe

_DEV_EVALUATIONS = 4
# The options that name a path, each with what a config needs to make use of it.
_PATHS = {
    "examples": "",
    "dev": "",
    "cache": "",
    "dictionary": "a dictionary_matcher",
    "exclude": "--dictionary",
    "texts": "a pu_trainer or a pseudo_label_augmenter",
    "pseudo_labels": "self-training on --texts",
    "descriptions": "the default classifier",
}


@dataclass(frozen=True)
class TrainingOptions:
    """What to train on, and how. A setting that is None is left to the recipe."""

    examples: Path | None = None
    dictionary: Path | None = None
    texts: Path | None = None
    exclude: Path | None = None
    descriptions: Path | None = None
    pseudo_labels: Path | None = None
    source: str | None = None
    cache: Path | None = None
    dev: Path | None = None
    config: str | None = None
    partial: bool = False
    lang: str | None = None
    encoder: str | None = None
    spans_key: str | None = None
    set_ents: bool = False
    steps: int | None = None
    seed: int | None = None
    overrides: Sequence[str] = ()
    layout: Layout = ORDINARY

    def __post_init__(self) -> None:
        if not self.examples and not (self.dictionary and self.texts):
            raise InputError(
                "There is nothing to learn from. Give --examples, or --dictionary "
                "and --texts, or all three."
            )

    @property
    def recipe(self) -> str:
        if self.config:
            return self.config
        if self.dictionary:
            return DICTIONARY_RECIPE if self.texts else "few-shot-and-matcher"
        return SELF_TRAINING_RECIPE if self.texts else DEFAULT_RECIPE


def build_config(options: TrainingOptions) -> Config:
    """The whole config for `spacy train`. The data are read, so faults show here."""
    config = load_recipe(options.recipe)
    classifier = _classifier_section(config, options.recipe)
    if not options.texts and AUGMENTER in config["components"]:
        _drop_self_training(config)
    _set_paths(config, options)
    if layout := options.layout.to_config():
        _set_layout(config, layout)
    if options.dictionary and PU_TRAINER not in config["components"]:
        print("The dictionary is matched, but teaches the model only with --texts.")
    if options.partial:
        config["corpora"]["train"]["partial"] = True
    if options.set_ents:
        classifier["set_ents"] = True
    if options.seed is not None:
        config["system"]["seed"] = options.seed
    if options.lang:
        config["nlp"]["lang"] = _known_language(options.lang)
    if options.encoder:
        _set_encoder(config, classifier, options.encoder)
    if options.source:
        _set_source(classifier, options.source)
    if options.spans_key:
        _set_spans_key(config, classifier, options.spans_key)
    for override in options.overrides:
        _override(config, override)
    reader = {"train": config.interpolate()["corpora"]["train"]}
    corpus = spacy.registry.resolve(reader)["train"]
    steps = scale_to_data(config, corpus) if isinstance(corpus, Corpus) else None
    if options.dev:
        steps = steps or config["training"]["max_steps"]
    if steps := options.steps or steps:
        set_steps(config, steps, evaluations=_DEV_EVALUATIONS if options.dev else 1)
    return config


def _drop_self_training(config: Config) -> None:
    print("With no --texts, the config's self-training is left out.")
    config["nlp"]["pipeline"].remove(AUGMENTER)
    del config["components"][AUGMENTER]
    config["initialize"]["components"].pop(AUGMENTER, None)
    config["paths"].pop("pseudo_labels", None)
    if PU_TRAINER not in config["components"]:
        config["paths"].pop("texts", None)
        config["corpora"]["train"]["texts"] = None


def _set_paths(config: Config, options: TrainingOptions) -> None:
    paths = config["paths"]
    for name in ("dictionary", "texts"):
        if name in paths and not getattr(options, name):
            raise InputError(
                f"The config {options.recipe} needs --{name}. Give it, or leave "
                "--config out, and the right recipe is chosen."
            )
    for name, companion in _PATHS.items():
        if not (path := getattr(options, name)):
            continue
        key = "train" if name == "examples" else name
        if companion and key not in paths:
            raise InputError(
                f"The config {options.recipe} has no use for --{name.replace('_', '-')}"
                f", which goes with {companion}. Leave it out, or change --config."
            )
        # In a config, a dollar sign would start a variable.
        paths[key] = str(path).replace("$", "$$")
    if options.pseudo_labels:
        inputs = options.examples, options.texts, options.dev, options.dictionary
        for path in filter(None, inputs):
            check_apart(path, options.pseudo_labels)


def _set_layout(config: Config, layout: dict[str, Any]) -> None:
    """Every section that reads a file gets it."""
    starts = config["initialize"]["components"]
    readers = [starts[name] for name in (MATCHER, AUGMENTER) if name in starts]
    for section in (*config["corpora"].values(), *readers):
        section["layout"] = json.loads(json.dumps(layout).replace("$", "$$"))


def _override(config: Config, override: str) -> None:
    name, equals, text = override.partition("=")
    *sections, key = name.split(".")
    section: Any = config
    for part in sections:
        section = section.get(part) if isinstance(section, dict) else None
    if not (equals and sections and isinstance(section, dict)):
        raise InputError(
            f"--set is '{override}'. Give SECTION.NAME=VALUE, with a section that "
            "`fewner config` shows, as in training.dropout=0.2."
        )
    try:
        section[key] = json.loads(text)
    except ValueError:
        section[key] = text


def _classifier_section(config: Config, recipe: str) -> dict[str, Any]:
    sections: dict[str, dict[str, Any]] = config["components"]
    for section in sections.values():
        if section.get("factory") == CLASSIFIER:
            return section
    raise InputError(f"{recipe} has no {CLASSIFIER}. Start from `fewner config`.")


def _set_encoder(config: Config, classifier: dict[str, Any], encoder: str) -> None:
    if "encoder" in classifier["model"]:
        classifier["model"]["encoder"] = encoder
    elif "transformer" in config["components"]:
        check_encoder(encoder)
        config["components"]["transformer"]["model"]["name"] = encoder
    else:
        raise InputError("This config has no transformer. Leave --encoder out.")


def _set_spans_key(config: Config, classifier: dict[str, Any], key: str) -> None:
    for section in (config.get("vars", {}), classifier, *config["corpora"].values()):
        if "spans_key" in section:
            section["spans_key"] = key
    config["training"]["score_weights"] = {
        name.replace("spans_sc_", f"spans_{key}_"): weight
        for name, weight in config["training"]["score_weights"].items()
    }


def _set_source(classifier: dict[str, Any], source: str) -> None:
    if "source" not in classifier["model"]:
        raise InputError("This config's model takes no source weights. Drop --source.")
    is_none = source.lower() == "none"
    classifier["model"]["source"] = None if is_none else source.replace("$", "$$")


def _known_language(lang: str) -> str:
    try:
        return spacy.util.get_lang_class(lang.lower()).lang or lang
    except ImportError:
        raise InputError(
            f"spaCy has no language '{lang}'. Give a code such as 'fr' or 'la', or "
            "leave --lang out: the model works the same with any."
        ) from None
