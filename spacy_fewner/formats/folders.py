"""The files that a path stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from .lines import format_suffix
from .notes import Notes
from .source import Layout, Source
from .xmi import TYPE_SYSTEM

JSON = (".jsonl", ".ndjson", ".json")
PLAIN = (".txt", ".text")

# What tools and archives put beside the data.
_COMPANIONS = (TYPE_SYSTEM, "annotation.conf", "visual.conf", "tools.conf", "Thumbs.db")


def input_files(path: Path) -> list[Path]:
    """The file itself, or all that are visible below a folder, in order of name."""
    check_exists(path)
    return list(_walk(path)) if path.is_dir() else [path]


def check_exists(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    if path.is_dir() and not any(_walk(path)):
        raise InputError(f"{path}: the folder is empty. Check the path.")


def sources_in(
    path: Path,
    suffixes: Sequence[str],
    *,
    layout: Layout,
    notes: Notes,
    labelled: bool = True,
    **settings: Any,
) -> Iterator[Source]:
    """The file itself, or those of a folder that have one of the suffixes.

    `settings` are further fields of each source, such as `on_fault`.
    """
    check_exists(path)
    source = Source(path, path.name, labelled, layout, notes, **settings)
    if not path.is_dir():
        yield source
        return
    has_known = any(format_suffix(file) in suffixes for file in _data_files(path))
    if not (has_known or layout.format):
        raise InputError(f"{path}: none of its files ends in {', '.join(suffixes)}.")
    for file in _data_files(path):
        if has_known and format_suffix(file) not in suffixes:
            notes.add("Files of an unknown format are passed over", str(file))
        else:
            name = file.relative_to(path).as_posix()
            yield replace(source, path=file, name=name, in_folder=True)


def _data_files(folder: Path) -> Iterator[Path]:
    return (file for file in _walk(folder) if file.name not in _COMPANIONS)


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Lists one folder at a time. A link is followed, unless it leads back up."""
    above = (*above, folder.resolve())
    for name in sorted(entry.name for entry in folder.iterdir()):
        # Excel keeps a lock file beside a workbook that is open.
        if name.startswith((".", "~$")):
            continue
        path = folder / name
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in above:
            yield from _walk(path, above)
