"""Run a command, and turn what a user can mend into a plain message."""

import io
import signal
import sys
from typing import NoReturn

from ..errors import InputError
from . import commands, training  # noqa: F401 (importing them adds their commands)
from .app import app


def main() -> None:
    # Unwinding, unlike dying at once, removes half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="fewner")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error}. Check the path, its permissions and the free disk space.")


def _fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)
