"""Load and save the pipelines that commands work on."""

import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.strings import StringStore
from spacy.training.batchers import minibatch_by_words
from thinc import compat

from ..components.factories import AUGMENTER, CLASSIFIER, MATCHER, PU_TRAINER
from ..components.span_component import SpanComponent
from ..errors import InputError
from ..formats.docs import predictions_of
from ..model.source import BUILT_IN
from ..progress import progress_bar
from ..records import Mention, Record

_BATCH_CHARACTERS = 50_000
_NEED_NO_STRINGS = {
    CLASSIFIER,
    MATCHER,
    PU_TRAINER,
    AUGMENTER,
    "transformer",
    "tok2vec",
    "doc_cleaner",
}


def use_device(gpu_id: int) -> None:
    """Move all later work to that GPU. A negative number means the processor."""
    if gpu_id < 0:
        return
    if sys.platform != "darwin" and not compat.has_cupy:
        raise InputError(
            "--gpu-id needs CuPy, which is not installed. Install spacy_fewner with "
            'its gpu extra (pip install ".[gpu]" in a checkout), or leave it out.'
        )
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise InputError(
            f"Cannot use GPU {gpu_id}: {error}. Check the driver, or drop --gpu-id."
        ) from error
    if compat.has_cupy_gpu and not compat.has_torch_cuda_gpu:
        raise InputError(
            "This build of torch has no CUDA support. Install one that has, as "
            "pytorch.org describes, or leave --gpu-id out."
        )


def load_pipeline(model: str, gpu_id: int) -> tuple[Language, SpanComponent]:
    """Load a folder or an installed package, and find its classifier."""
    use_device(gpu_id)
    try:
        nlp = spacy.load(model)
    except OSError as error:
        raise InputError(
            f"'{model}' is not a trained pipeline. Give the folder that `fewner train` "
            "wrote, or the name of an installed model package."
        ) from error
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, SpanComponent):
            return nlp, component
    raise InputError(
        f"'{model}' has no span_prototype_classifier, only {nlp.pipe_names}. "
        "Give a pipeline that `fewner train` wrote."
    )


def predict_records(
    nlp: Language, spans_key: str, records: Iterable[Record]
) -> Iterator[tuple[Record, tuple[Mention, ...]]]:
    """Pair each record with its predictions, in order and in bounded memory."""
    with progress_bar("Annotating", "texts") as bar:
        for batch in minibatch_by_words(
            records, _BATCH_CHARACTERS, get_length=lambda record: len(record.text) + 1
        ):
            # The zone frees the batch's words, which the vocabulary would keep.
            with nlp.memory_zone():
                docs = nlp.pipe(record.text for record in batch)
                predictions = [predictions_of(doc, spans_key) for doc in docs]
            yield from zip(batch, predictions, strict=True)
            bar.update(len(batch))


def check_replaceable(output: Path) -> None:
    """Refuse an output folder if replacing it would lose anything but a pipeline."""
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Give a folder for the model.")
    own = {".DS_Store"}
    if (output / "config.cfg").is_file() and (output / "meta.json").is_file():
        own |= {"config.cfg", "meta.json", "tokenizer", "vocab"}
        own |= set(spacy.util.load_config(output / "config.cfg").get("components", ()))
    if others := sorted({entry.name for entry in output.iterdir()} - own):
        raise InputError(
            f"{output} holds files that are not part of a model, such as "
            f"'{others[0]}', and saving would replace them. Give another folder."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Save a pipeline that can be passed on: it names no training file or word."""
    # Left alone, `spacy package` would pin this very minor version.
    others = [r for r in nlp.meta.get("requirements", []) if "fewner" not in r]
    nlp.meta["requirements"] = [*others, f"spacy_fewner>={version('spacy_fewner')}"]
    nlp.config["paths"].update(dict.fromkeys(nlp.config["paths"]))
    for section in nlp.config["components"].values():
        # The weights are merged by now, and only this machine knows their file.
        if section.get("model", {}).get("source") not in (None, BUILT_IN):
            section["model"]["source"] = Path(section["model"]["source"]).name
    nlp.to_disk(folder)
    # The vocabulary would give away every word of the training text. Static vectors
    # and other components may rely on it, but these do not.
    if (
        not nlp.vocab.vectors.size
        and {*nlp.pipe_factories.values()} <= _NEED_NO_STRINGS
    ):
        StringStore().to_disk(folder / "vocab" / "strings.json")
