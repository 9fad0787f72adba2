"""The files that a path stands for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import format_suffix
from .notes import Notes
from .source import Layout, Source
from .xmi import TYPE_SYSTEM

JSON = (".jsonl", ".ndjson", ".json")
PLAIN = (".txt", ".text")

# What tools and archives put beside the data.
_COMPANIONS = (TYPE_SYSTEM, "annotation.conf", "visual.conf", "tools.conf", "Thumbs.db")


def input_files(path: Path) -> list[Path]:
    """The file itself, or all that are visible below a folder, in order of name."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        # Excel keeps a lock file beside a workbook that is open.
        and not any(x.startswith((".", "~$")) for x in file.relative_to(path).parts)
    )
    if not files:
        raise InputError(f"{path}: the folder is empty. Check the path.")
    return files


def sources_in(
    path: Path,
    suffixes: Sequence[str],
    *,
    layout: Layout,
    notes: Notes,
    labelled: bool = True,
    **settings: Any,
) -> list[Source]:
    """The file itself, or those of a folder that have one of the suffixes."""
    files = input_files(path)
    if not path.is_dir():
        return [Source(path, path.name, labelled, layout, notes, **settings)]
    files = [file for file in files if file.name not in _COMPANIONS]
    known = [file for file in files if format_suffix(file) in suffixes]
    if not known and layout.format:
        known = files
    if not known:
        raise InputError(f"{path}: none of its files ends in {', '.join(suffixes)}.")
    for file in sorted(set(files).difference(known)):
        notes.add("Files of an unknown format are passed over", str(file))
    return [
        Source(
            file, file.relative_to(path).as_posix(), labelled, layout, notes, **settings
        )
        for file in known
    ]
