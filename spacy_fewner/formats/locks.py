"""Tell the folder of a run that is alive from one that a dead run left."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def claim(folder: Path) -> Iterator[bool]:
    """Yield whether `folder` is now ours alone. The system frees it if we die."""
    path = folder.with_name(f"{folder.name}.lock")
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        held = None
    if held is None:
        yield False
        return
    with held:
        try:
            yield True
        finally:
            # Windows refuses this, but there the lock removes its own file.
            with suppress(OSError):
                path.unlink()
