"""How long to train. Budgets count words, so that a seed gives one model."""

import math

from thinc.api import Config

from ..components.corpus import Corpus

_MIN_STEPS = 80
_MIN_LABELLED_EPOCHS = 2


def scale_to_data(config: Config, corpus: Corpus) -> int | None:
    """Set the batch size and return the steps: more text takes longer, in fewer epochs.

    A config's own figures suit a corpus of `vars.reference_words`. One that names
    none, or that is for this very size, is left alone.
    """
    labelled, raw = corpus.sizes
    reference = config.get("vars", {}).get("reference_words")
    if reference in (None, labelled + raw):
        return None
    config["vars"]["reference_words"] = labelled + raw
    growth = ((labelled + raw) / reference) ** 0.25
    batcher = config["training"]["batcher"]
    steps = max(round(config["training"]["max_steps"] * growth), _MIN_STEPS)
    if "words" not in batcher:
        return steps
    batcher["words"] = round(batcher["words"] * max(1, growth))
    epochs = _MIN_LABELLED_EPOCHS / corpus.repeats if labelled else 0
    words = epochs * (raw + corpus.repeats * labelled)
    return max(steps, math.ceil(words / batcher["words"]))


def set_steps(config: Config, steps: int, *, evaluations: int) -> None:
    training = config["training"]
    # The last step must be one that is evaluated, or it could never be the best.
    training["eval_frequency"] = math.ceil(steps / evaluations)
    training["max_steps"] = training["eval_frequency"] * evaluations
    schedule = training["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and "warmup_steps" in schedule:
        schedule["warmup_steps"] = steps // 10
        schedule["total_steps"] = training["max_steps"]
