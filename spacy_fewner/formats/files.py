"""Write results without harming earlier ones."""

import io
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count, takewhile
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from .lines import open_binary
from .locks import claim


@contextmanager
def write_text(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that appears at `path` only once it is whole."""
    with (
        new_file(path) as draft,
        io.TextIOWrapper(open_binary(draft, "wb"), "utf-8", newline="") as file,
    ):
        yield file


def write_bytes(path: Path, content: bytes) -> None:
    with new_file(path) as draft, open_binary(draft, "wb") as file:
        file.write(content)


def new_file(path: Path) -> AbstractContextManager[Path]:
    """As `replacing`, but a folder is never replaced."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    return replacing(path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """As `replacing`, for a folder of files that someone may since have corrected."""
    if path.is_file() or (path.exists() and any(path.iterdir())):
        raise InputError(
            f"{path} exists, and what it holds would be lost. Give a new folder."
        )
    with replacing(path) as draft:
        draft.mkdir()
        yield draft


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield where to build a file or folder, which then takes the place of `path`."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with _workplace(path) as work:
        draft = work / path.name
        yield draft
        # A folder cannot be renamed over another, so the old one steps aside.
        if path.is_dir():
            path.rename(_aside(work, path))
        draft.replace(path)


@contextmanager
def _workplace(path: Path) -> Iterator[Path]:
    """An empty folder beside `path`. What killed runs left there is cleared first."""
    # Numbered, so that they are found without listing a folder of a million files.
    places = (path.with_name(f".{path.name}.draft{number}") for number in count())
    for work in places:
        with claim(work) as is_ours:
            if not is_ours:
                continue
            _clear(work, path)
            for later in takewhile(Path.exists, places):
                with claim(later) as is_abandoned:
                    if is_abandoned:
                        _clear(later, path)
            work.mkdir()
            try:
                yield work
            finally:
                _clear(work, path)
            return


def _clear(work: Path, path: Path) -> None:
    """Remove a workplace, but put back an earlier result that was never replaced."""
    previous = _aside(work, path)
    if previous.exists() and (work / path.name).exists() and not path.exists():
        previous.rename(path)
    if work.exists():
        shutil.rmtree(work)


def _aside(work: Path, path: Path) -> Path:
    return work / f"previous-{path.name}"
