"""Keep each finished batch on disk, so that a run that was killed can go on."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .worker import Job, Outcome


class Journal:
    """A line for each batch, in order: a digest of job and texts, and the outcomes.

    It holds no text. Without a file, it keeps nothing.
    """

    def __init__(self, job: Job, file: BinaryIO | None = None) -> None:
        self._job, self._file = repr(job.on_processor()), file
        self._is_replaying = file is not None

    def replay(self, texts: Sequence[str]) -> list[Outcome] | None:
        """The next batch's outcomes, unless it or an earlier one is new or changed."""
        if not self._is_replaying or self._file is None:
            return None
        start = self._file.tell()
        digest, _, saved = self._file.readline().partition(b" ")
        # The digest covers the outcomes too, so a line that was cut short fails here.
        if digest == self._digest(texts, saved):
            outcomes: list[Outcome] = json.loads(saved)
            return outcomes
        self._is_replaying = False
        self._file.truncate(self._file.seek(start))
        return None

    def add(self, texts: Sequence[str], outcomes: list[Outcome]) -> None:
        if self._file:
            saved = json.dumps(outcomes).encode() + b"\n"
            self._file.write(self._digest(texts, saved) + b" " + saved)
            self._file.flush()

    def _digest(self, texts: Sequence[str], saved: bytes) -> bytes:
        content = json.dumps([self._job, texts]).encode() + saved
        return hashlib.sha256(content).hexdigest().encode()


@contextmanager
def journal_in(folder: Path, job: Job) -> Iterator[Journal]:
    (path := folder / "journal").touch()
    with path.open("r+b") as file:
        yield Journal(job, file)
