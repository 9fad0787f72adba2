"""Read lines of text, and write results without harming earlier ones."""

import gzip
import io
import json
import re
import tempfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from ..errors import InputError
from ..records import MAX_TEXT_CHARACTERS

# JSON may spell one character as six, and a line holds its spans too.
_MAX_LINE_CHARACTERS = 10 * MAX_TEXT_CHARACTERS
# Undecodable bytes arrive as these, which tells the line that they are on.
SURROGATE = re.compile("[\ud800-\udfff]")


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Path) -> Generator[tuple[str, str], None, None]:
    """Yield the origin and text of each line, with its line end as it was saved."""
    origin = str(path)
    try:
        with _unzipping(path), _open_text(path) as file:
            lines = iter(lambda: file.readline(_MAX_LINE_CHARACTERS), "")
            for number, line in enumerate(lines, 1):
                origin = f"{path}, line {number}"
                if len(line) == _MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{origin}: longer than the limit of {_MAX_LINE_CHARACTERS:,} "
                        "characters. Split it into several lines."
                    )
                if SURROGATE.search(line):
                    raise UnicodeError
                yield origin, line
    except UnicodeError:
        raise InputError(
            f"{origin}: the file's encoding is not UTF-8 or UTF-16. It may be "
            "Windows-1252 or another older encoding: save it as UTF-8."
        ) from None


def read_whole(path: Path, limit: int = MAX_TEXT_CHARACTERS) -> str:
    """A file's text, with its line ends as they were saved."""
    lines, length = [], 0
    for _, line in read_lines(path):
        lines.append(line)
        length += len(line)
        if length > limit:
            raise InputError(
                f"{path}: longer than the limit of {limit:,} characters for a file "
                "that is read whole. Split it. Plain text can also be read by --lines."
            )
    return "".join(lines)


def has_byte_order_mark(path: Path) -> bool:
    with _open_text(path) as file:
        return file.encoding in ("utf-8-sig", "utf-16", "utf-32")


def read_bytes(path: Path, limit: int) -> bytes:
    with _unzipping(path), _open_binary(path, "rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes. Split it.")
    return content


@contextmanager
def _unzipping(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: cannot unzip it ({error}). Copy or compress the file again."
        ) from None


def _open_text(path: Path) -> TextIO:
    file = cast(io.BufferedReader, _open_binary(path, "rb"))
    encoding = json.detect_encoding(file.peek(4)[:4])
    return io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")


def _open_binary(path: Path, mode: str) -> IO[bytes]:
    is_zipped = path.suffix.lower() == ".gz"
    return cast(IO[bytes], gzip.open(path, mode) if is_zipped else path.open(mode))


@contextmanager
def write_text(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that appears at `path` only once it is whole."""
    with (
        new_file(path) as draft,
        io.TextIOWrapper(_open_binary(draft, "wb"), "utf-8", newline="") as file,
    ):
        yield file


def write_bytes(path: Path, content: bytes) -> None:
    with new_file(path) as draft, _open_binary(draft, "wb") as file:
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
    with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as work:
        draft, previous = Path(work, path.name), Path(work, f"previous-{path.name}")
        yield draft
        try:
            # A folder cannot be renamed over another, so the old one steps aside.
            if path.is_dir():
                path.rename(previous)
            draft.replace(path)
        finally:
            if previous.exists() and not path.exists():
                previous.rename(path)
