"""Train a pipeline: prepare a config, then hand over to spaCy's own loop."""

import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST
from spacy.training.loop import train as run_loop
from thinc.api import Config

from ..components.corpus import make_examples, read_examples
from ..components.factories import CLASSIFIER
from ..errors import InputError
from ..formats.files import replacing
from ..words import word_offsets
from .config import DEFAULT_RECIPE, load_recipe, recipe_names, scale_to_data
from .pipelines import check_replaceable, load_pipeline, save_pipeline, use_device

_DEV_EVALUATIONS = 4


@dataclass(frozen=True)
class TrainingOptions:
    """What to train on, and how. A setting that is None is left to the recipe."""

    examples: Path
    dev: Path | None = None
    recipe: str = DEFAULT_RECIPE
    partial: bool = False
    lang: str | None = None
    encoder: str | None = None
    spans_key: str | None = None
    set_ents: bool = False
    steps: int | None = None
    seed: int | None = None


def train(options: TrainingOptions, output: Path, *, gpu_id: int = -1) -> None:
    """Train and save. An earlier model at `output` stays until the new one is whole."""
    check_replaceable(output)
    use_device(gpu_id)
    config = build_config(options)
    with replacing(output) as draft:
        nlp = init_nlp(config, use_gpu=gpu_id)
        checkpoints = draft.parent / f"checkpoints-{draft.name}"
        checkpoints.mkdir()
        run_loop(
            nlp,
            checkpoints if options.dev else None,
            use_gpu=gpu_id,
            stdout=io.StringIO(),
        )
        if options.dev:
            nlp = spacy.load(checkpoints / DIR_MODEL_BEST)
        else:
            nlp.meta.pop("performance", None)
        save_pipeline(nlp, draft)


def add_labels(
    model: str, examples: Path, output: Path, *, partial: bool, gpu_id: int = -1
) -> list[str]:
    """Save a copy of the model that also knows the new labels in `examples`."""
    check_replaceable(output)
    nlp, classifier = load_pipeline(model, gpu_id)
    records = read_examples(examples, spans_key=classifier.key, partial=partial)
    labels = classifier.learn_labels(
        make_examples(nlp, records, classifier.key), nlp=nlp
    )
    # The dev scores were those of the model without these labels.
    nlp.meta.pop("performance", None)
    with replacing(output) as draft:
        save_pipeline(nlp, draft)
    return labels


def build_config(options: TrainingOptions) -> Config:
    """The whole config for `spacy train`. The data are read, so faults show here."""
    config = load_recipe(options.recipe)
    classifier = _classifier_section(config, options.recipe)
    config["paths"]["train"] = str(options.examples)
    config["paths"]["dev"] = options.dev and str(options.dev)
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
        config["training"]["score_weights"] = {}
    spans_key = _classifier_section(config.interpolate(), options.recipe)["spans_key"]
    records = read_examples(options.examples, spans_key=spans_key, partial=False)
    training, steps = config["training"], options.steps
    if options.recipe in recipe_names():
        n_words = sum(len(word_offsets(record.text)) for record in records)
        scaled, training["batcher"]["words"] = scale_to_data(
            training["max_steps"], training["batcher"]["words"], n_words
        )
        steps = steps or scaled
    if steps:
        _set_steps(training, steps, evaluations=_DEV_EVALUATIONS if options.dev else 1)
    return config


def _set_steps(training: dict[str, Any], steps: int, *, evaluations: int) -> None:
    # The last step must be one that is evaluated, or it could never be the best.
    training["eval_frequency"] = math.ceil(steps / evaluations)
    training["max_steps"] = training["eval_frequency"] * evaluations
    schedule = training["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and "warmup_steps" in schedule:
        schedule["warmup_steps"] = steps // 10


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
