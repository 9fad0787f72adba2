"""The progress bar of every long job."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(action: str, unit: str, *, total: int | None = None) -> "tqdm[Any]":
    """A bar on standard error. In a log file it is redrawn only now and then."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        desc=action,
        unit=f" {unit}",
        total=total,
        mininterval=interval,
        maxinterval=interval,
    )
