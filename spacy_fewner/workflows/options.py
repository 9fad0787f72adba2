"""Write the options of `fewner train` into a config."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..components.corpus import Corpus
from ..components.factories import CLASSIFIER, PU_TRAINER
from ..errors import InputError
from ..model.huggingface import check_encoder
from .budget import scale_to_data, set_steps
from .config import DEFAULT_RECIPE, DICTIONARY_RECIPE, load_recipe

_DEV_EVALUATIONS = 4


@dataclass(frozen=True)
class TrainingOptions:
    """What to train on, and how. A setting that is None is left to the recipe."""

    examples: Path | None = None
    dictionary: Path | None = None
    texts: Path | None = None
    exclude: Path | None = None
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

    def __post_init__(self) -> None:
        if not self.examples and not (self.dictionary and self.texts):
            raise InputError(
                "There is nothing to learn from. Give --examples, or --dictionary "
                "and --texts, or all three."
            )
        if not self.dictionary and (self.texts or self.exclude):
            raise InputError(
                "--texts and --exclude go with --dictionary. Give a list of "
                "names too, or leave them out."
            )

    @property
    def recipe(self) -> str:
        if self.config or not self.dictionary:
            return self.config or DEFAULT_RECIPE
        return DICTIONARY_RECIPE if self.texts else "few-shot-and-matcher"


def build_config(options: TrainingOptions) -> Config:
    """The whole config for `spacy train`. The data are read, so faults show here."""
    config = load_recipe(options.recipe)
    classifier = _classifier_section(config, options.recipe)
    _set_paths(config, options)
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
    if options.spans_key:
        for section in (
            config.get("vars", {}),
            classifier,
            *config["corpora"].values(),
        ):
            if "spans_key" in section:
                section["spans_key"] = options.spans_key
        config["training"]["score_weights"] = {
            name.replace("spans_sc_", f"spans_{options.spans_key}_"): weight
            for name, weight in config["training"]["score_weights"].items()
        }
    for override in options.overrides:
        _override(config, override)
    reader = {"train": config.interpolate()["corpora"]["train"]}
    corpus = spacy.registry.resolve(reader)["train"]
    steps = scale_to_data(config, corpus) if isinstance(corpus, Corpus) else None
    if steps := options.steps or steps:
        set_steps(config, steps, evaluations=_DEV_EVALUATIONS if options.dev else 1)
    return config


def _set_paths(config: Config, options: TrainingOptions) -> None:
    paths = config["paths"]
    if ("dictionary" in paths) != bool(options.dictionary):
        raise InputError(
            f"The config {options.recipe} "
            f"{'has no use for' if options.dictionary else 'needs'} --dictionary. "
            "Leave --config out, and the right recipe is chosen."
        )
    for name in ("examples", "dev", "dictionary", "texts", "exclude", "cache"):
        if path := getattr(options, name):
            # In a config, a dollar sign would start a variable.
            paths["train" if name == "examples" else name] = str(path).replace(
                "$", "$$"
            )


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


def _known_language(lang: str) -> str:
    try:
        return spacy.util.get_lang_class(lang.lower()).lang or lang
    except ImportError:
        raise InputError(
            f"spaCy has no language '{lang}'. Give a code such as 'fr' or 'la', or "
            "leave --lang out: the model works the same with any."
        ) from None
