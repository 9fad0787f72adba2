"""Train a pipeline: prepare a config, then hand over to spaCy's own loop."""

import io
from pathlib import Path

import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST
from spacy.training.loop import train as run_loop

from ..components.classifier import SpanPrototypeClassifier
from ..components.corpus import make_examples, read_examples
from ..errors import InputError
from ..formats.files import replacing
from .config import config_errors
from .options import TrainingOptions, build_config
from .pipelines import check_replaceable, load_pipeline, save_pipeline, use_device


def train(options: TrainingOptions, output: Path, *, gpu_id: int = -1) -> None:
    """Train and save. An earlier model at `output` stays until the new one is whole."""
    check_replaceable(output)
    use_device(gpu_id)
    with config_errors(options.recipe), replacing(output) as draft:
        nlp = init_nlp(build_config(options), use_gpu=gpu_id)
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
    if not isinstance(classifier, SpanPrototypeClassifier):
        raise InputError(
            f"'{model}' is a tagger, which takes no new label. Train anew."
        )
    records = read_examples(examples, spans_key=classifier.key, partial=partial)
    labels = classifier.learn_labels(
        make_examples(nlp, records, classifier.key), nlp=nlp
    )
    # The dev scores were those of the model without these labels.
    nlp.meta.pop("performance", None)
    with replacing(output) as draft:
        save_pipeline(nlp, draft)
    return labels
