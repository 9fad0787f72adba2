"""Load and save the pipelines that commands work on."""

import re
import sys
from pathlib import Path

import spacy
from catalogue import RegistryError
from spacy.language import Language
from thinc import compat

from ..components.factories import CLASSIFIER, MATCHER
from ..components.span_component import SpanComponent
from ..errors import InputError
from ..formats.files import replacing
from .sharing import shareable

_CARD = "README.md"
_OWN_FILES = ("config.cfg", "meta.json", "tokenizer", "vocab")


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
    except InputError:
        raise
    except Exception as error:  # spaCy's own files fail in as many ways as they differ.
        raise _unopened(model, error) from error
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, SpanComponent):
            return nlp, component
    raise InputError(
        f"'{model}' has no span_prototype_classifier, only {nlp.pipe_names}. "
        "Give a pipeline that `fewner train` wrote."
    )


def _unopened(model: str, error: Exception) -> InputError:
    if not any(Path(model, name).exists() for name in _OWN_FILES):
        return InputError(
            f"'{model}' is not a trained pipeline. Give the folder that `fewner train` "
            "wrote, or the name of an installed model package."
        )
    if isinstance(error, RegistryError) or "[E002]" in str(error):
        return InputError(
            f"{model} uses a function or component that is not registered "
            f"({str(error).partition('. ')[0]}). If it was trained with --code, give "
            "that file again."
        )
    cause = " ".join(str(error).partition("\n{")[0].split())[:300]
    return InputError(
        f"{model}: the saved model is damaged or incomplete ({cause}). If you edited "
        "config.cfg, check it. Otherwise, copy or train the model again."
    )


def check_replaceable(output: Path) -> None:
    """Refuse an output folder if replacing it would lose anything but a pipeline."""
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Give a folder for the model.")
    own = {".DS_Store"}
    if (output / "config.cfg").is_file() and (output / "meta.json").is_file():
        own |= {*_OWN_FILES, _CARD}
        # A damaged model is the likeliest to be replaced, so its config is not parsed.
        config = (output / "config.cfg").read_text("utf-8", errors="replace")
        own |= set(re.findall(r"^\[components\.([^.\]]+)", config, re.MULTILINE))
        own |= {CLASSIFIER, MATCHER}
    if others := sorted({entry.name for entry in output.iterdir()} - own):
        raise InputError(
            f"{output} holds files that are not part of a model, such as "
            f"'{others[0]}', and saving would replace them. Give another folder."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Save a pipeline that can be passed on. It takes `folder`'s place once whole."""
    nlp = shareable(nlp)
    with replacing(folder) as draft:
        nlp.to_disk(draft)
        title = f"# Model card\n\n{nlp.meta['description']}\n\n"
        (draft / _CARD).write_text(title + nlp.meta["notes"], "utf-8")
