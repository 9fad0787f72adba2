"""The version of saved components, and the messages when one cannot be opened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from ..errors import InputError

FORMAT_VERSION = 1

# torch's RuntimeError tells that weights do not fit their config.
_DAMAGE = (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError)


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"The model is saved in format {version}, and this release of spacy_fewner "
            f"reads up to format {FORMAT_VERSION}. Upgrade spacy_fewner."
        )


@contextmanager
def reading_saved(folder: Path | str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{folder}: the saved model is damaged or incomplete ({error}). "
            "Copy or train it again."
        ) from error
