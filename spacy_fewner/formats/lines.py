"""Read a file as lines, text or bytes, zipped or not, and never past a limit."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from ..errors import InputError
from ..records import MAX_TEXT_CHARACTERS

# JSON may spell one character as six, and a line holds its spans too.
MAX_LINE_CHARACTERS = 10 * MAX_TEXT_CHARACTERS
# Undecodable bytes arrive as these, which tells the line that they are on.
SURROGATE = re.compile("[\ud800-\udfff]")

_PART_BYTES = 2**20
_NOT_UNICODE = (
    "the file's encoding is not UTF-8 or UTF-16. It may be Windows-1252 or another "
    "older encoding: save it as UTF-8."
)


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the origin and text of each line, with its line end as it was saved."""
    for origin, line in unchecked_lines(path):
        check_line(origin, line)
        yield origin, line


def unchecked_lines(path: Path) -> Generator[tuple[str, str], None, None]:
    """As `read_lines`, for a reader that calls `check_line` and may go on after it."""
    origin = str(path)
    try:
        with _reading(path), _open_text(path) as file:
            lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS), "")
            for number, line in enumerate(lines, 1):
                origin = f"{path}, line {number}"
                yield origin, line
                # What is left of an overlong line is not a line of its own.
                while len(line) == MAX_LINE_CHARACTERS and line[-1] not in "\r\n":
                    line = file.readline(MAX_LINE_CHARACTERS)
    except UnicodeError:
        raise InputError(f"{origin}: {_NOT_UNICODE}") from None


def check_line(origin: str, line: str) -> None:
    if len(line) >= MAX_LINE_CHARACTERS:
        raise InputError(
            f"{origin}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
            "Split it into several lines."
        )
    if not line.isascii() and SURROGATE.search(line):
        raise InputError(f"{origin}: {_NOT_UNICODE}")


def read_whole(path: Path, limit: int = MAX_TEXT_CHARACTERS) -> str:
    """A file's text, with its line ends as they were saved."""
    try:
        with _reading(path), _open_text(path) as file:
            text = file.read(limit + 1)
    except UnicodeError:
        raise InputError(f"{path}: {_NOT_UNICODE}") from None
    if len(text) > limit:
        raise InputError(
            f"{path}: longer than the limit of {limit:,} characters for a file that "
            "is read whole. Split it. Plain text can also be read by --lines."
        )
    if not text.isascii() and (broken := SURROGATE.search(text)):
        line = text.count("\n", 0, broken.start()) + 1
        raise InputError(f"{path}, line {line}: {_NOT_UNICODE}")
    return text


def has_byte_order_mark(path: Path) -> bool:
    with _open_text(path) as file:
        return file.encoding in ("utf-8-sig", "utf-16", "utf-32")


def read_bytes(path: Path, limit: int) -> bytes:
    content = io.BytesIO()
    with _reading(path), open_binary(path, "rb") as file:
        # Asked for all that the limit allows, Python would set that much memory aside.
        while content.write(file.read(_PART_BYTES)):
            if content.tell() > limit:
                raise InputError(
                    f"{path}: larger than the limit of {limit:,} bytes. Split it."
                )
    return content.getvalue()


def open_binary(path: Path, mode: str) -> IO[bytes]:
    is_zipped = path.suffix.lower() == ".gz"
    return cast(IO[bytes], gzip.open(path, mode) if is_zipped else path.open(mode))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: cannot unzip it ({error}). Copy or compress the file again."
        ) from None
    except OSError as error:
        raise InputError(
            f"{path}: cannot read it ({error.strerror}). Check the path and its "
            "permissions."
        ) from None


def _open_text(path: Path) -> TextIO:
    file = cast(io.BufferedReader, open_binary(path, "rb"))
    encoding = json.detect_encoding(file.peek(4)[:4])
    return io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")
