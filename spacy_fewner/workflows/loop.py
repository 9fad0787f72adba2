"""spaCy's training loop, driven so that it can resume."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from thinc.api import Model

from ..components.resuming import ResumableSteps
from ..formats.files import replacing

_PASSED_ON = ["dropout", "accumulate_gradient", "patience", "max_steps"]
_PASSED_ON += ["eval_frequency", "annotating_components", "before_update"]


def run_loop(nlp: Language, best: Path | None) -> Language:
    """Train as `spacy train` does, and return the last model or the best.

    `best` is a folder for the model that scores highest on the dev texts.
    """
    config = nlp.config.interpolate()
    if (seed := config["training"]["seed"]) is not None:
        util.fix_random_seed(seed)
    training = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    corpus, dev = util.resolve_dot_names(
        config, [training["train_corpus"], training["dev_corpus"]]
    )
    optimizer, frozen = training["optimizer"], training["frozen_components"]
    models = [
        component.model
        for name, component in nlp.pipeline
        if name not in frozen
        and isinstance(component, TrainablePipe)
        and isinstance(component.model, Model)
    ]
    steps = ResumableSteps("training", models, optimizer)
    batches = loop.create_train_batches(
        nlp, corpus, training["batcher"], training["max_epochs"]
    )
    evaluate = loop.create_evaluation_callback(nlp, dev, training["score_weights"])
    before_to_disk = loop.create_before_to_disk_callback(training["before_to_disk"])
    with nlp.select_pipes(disable=frozen):
        log_step, close_log = training["logger"](nlp, sys.stdout, sys.stderr)
    try:
        for _, info, is_best in loop.train_while_improving(
            nlp,
            optimizer,
            ((epoch, steps.admit(batch)) for epoch, batch in batches),
            _remembered(evaluate, steps),
            exclude=frozen,
            **{name: training[name] for name in _PASSED_ON},
        ):
            is_new_best = best and is_best and not steps.is_catching_up
            if best and is_new_best:
                loop.update_meta(training, nlp, info)
                with nlp.use_params(optimizer.averages), replacing(best) as draft:
                    before_to_disk(nlp).to_disk(draft)
            steps.count_step()
            if is_new_best:
                steps.save()
            log_step(None if is_best is None else info)
    finally:
        close_log()
    steps.save()
    return util.load_model(best) if best else before_to_disk(nlp)


def _remembered(
    evaluate: Callable[[], Any], steps: ResumableSteps
) -> Callable[[], Any]:
    """While the loop catches up, it is told the scores that it got before."""
    earlier = iter(list(steps.notes))

    def recall() -> Any:
        if steps.is_catching_up:
            return next(earlier)
        steps.notes.append(evaluate())
        return steps.notes[-1]

    return recall
