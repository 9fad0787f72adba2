"""The hidden folder in which a long job keeps its progress until it succeeds."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from thinc.api import Config

from ..errors import InputError
from ..formats.checksums import checksum
from ..formats.folders import input_files
from ..formats.locks import claim
from .card.facts import WEIGHT_SETTINGS

# These are written, and have no bearing on the model.
_OUTPUTS = ("cache", "pseudo_labels")


@contextmanager
def progress_folder(output: Path) -> Iterator[Path]:
    """A folder beside `output`, which outlives a failure if anything was put in it."""
    output = output.resolve()
    folder = output.with_name(f".{output.name}.progress")
    output.parent.mkdir(parents=True, exist_ok=True)
    with claim(folder) as is_ours:
        if not is_ours:
            raise InputError(
                f"Another run is making {output}. Wait, or give another output."
            )
        folder.mkdir(exist_ok=True)
        try:
            yield folder
        except BaseException:
            if any(
                path.is_file() and path.stat().st_size for path in folder.rglob("*")
            ):
                print(
                    f"The same command will go on from here. If you do not mean to run "
                    f"it, delete {folder}.",
                    file=sys.stderr,
                )
            else:
                shutil.rmtree(folder)
            raise
        shutil.rmtree(folder)


def job_name(config: Config) -> str:
    """Differs wherever the model would: by a setting, an input or the release."""
    config = config.copy()
    paths = config["paths"]
    for name, path in config.interpolate()["paths"].items():
        if name in _OUTPUTS:
            paths[name] = None
        elif path and isinstance(path, str) and Path(path).exists():
            # An archive may be far larger than what training reads of it.
            mark = _stamp if name == "texts" else checksum
            paths[name] = list(map(mark, input_files(Path(path))))
    weights = [
        _stamp(file)
        for section in config.interpolate()["components"].values()
        for value in map(section.get("model", {}).get, WEIGHT_SETTINGS)
        if isinstance(value, str) and Path(value).exists()
        for file in input_files(Path(value))
    ]
    job = repr([version("spacy_fewner"), config.to_str(interpolate=False), weights])
    return hashlib.sha256(job.encode()).hexdigest()[:16]


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
