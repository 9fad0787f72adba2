"""Run a command, and turn what a user can mend into a plain message."""

import io
import signal
import sys
import warnings
from functools import cache
from typing import NoReturn

from ..errors import InputError
from ..formats.notes import InputWarning
from . import commands, inspection, training  # noqa: F401 (they add their commands)
from .app import app


def main() -> None:
    # Unwinding, unlike dying at once, removes half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # spaCy reads a corpus several times, and once is enough to hear of it.
    warn_once, usual = cache(_warn), warnings.showwarning
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = lambda message, category, *place, **_: (
        warn_once(str(message))
        if category is InputWarning
        else usual(message, category, *place)
    )
    try:
        app(prog_name="fewner")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error}. Check the path, its permissions and the free disk space.")


def _warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def _fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)
