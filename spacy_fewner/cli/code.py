"""The --code option, which runs a Python file that registers functions or recipes."""

import traceback
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError


def run_code(path: Path | None) -> Path | None:
    if path is None:
        return None
    if not (path.is_file() and path.suffix == ".py"):
        raise InputError(f"{path}: no such Python file. Give --code a .py file.")
    from spacy.util import import_file

    try:
        import_file("fewner_code", path)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [
            f", line {x.lineno}" for x in frames if x.filename == str(path.absolute())
        ]
        raise InputError(
            f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}. Mend the "
            "file that --code names."
        ) from error
    return path


# The file runs as the option is parsed, so a command only has to declare it.
Code = Annotated[
    Path | None,
    Option(callback=run_code, help="A Python file that registers your own methods."),
]
