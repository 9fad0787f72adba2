"""Train a pipeline: prepare a config, then hand over to spaCy's own loop."""

from pathlib import Path

from spacy.language import Language
from spacy.training.initialize import init_nlp

from ..components.classifier import SpanPrototypeClassifier
from ..components.corpus import make_examples, read_examples
from ..errors import InputError
from ..supervision.checkpoints import checkpoints_in
from .card.facts import note_labels, note_training
from .config import config_errors
from .loop import run_loop
from .options import TrainingOptions, build_config
from .pipelines import check_replaceable, load_pipeline, save_pipeline, use_device
from .progress import job_name, progress_folder


def train(options: TrainingOptions, output: Path, *, gpu_id: int = -1) -> None:
    """Train and save, or go on with the same training if it was stopped.

    An earlier model at `output` stays until the new one is whole.
    """
    check_replaceable(output)
    use_device(gpu_id)
    with progress_folder(output) as folder:
        save_pipeline(trained(options, folder, gpu_id=gpu_id), output)


def trained(options: TrainingOptions, progress: Path, *, gpu_id: int) -> Language:
    """Train a pipeline, and keep what is finished in the folder `progress`."""
    with config_errors(options.recipe):
        config = build_config(options)
        job = progress / job_name(config)
        if config["paths"].get("cache", "") is None:
            config["paths"]["cache"] = str(progress).replace("$", "$$")
        with checkpoints_in(job):
            nlp = init_nlp(config, use_gpu=gpu_id)
            note_training(nlp)
            return run_loop(nlp, job / "best" if options.dev else None)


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
    note_labels(nlp, labels)
    save_pipeline(nlp, output)
    return labels
