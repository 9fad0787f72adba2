"""Plain text, with no annotation."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..records import MAX_TEXT_CHARACTERS, Record
from .files import read_lines


def read_plain(path: Path, *, name: str, by_line: bool) -> Iterator[Record]:
    """Read the file as one text, so that offsets are the file's, or a text a line."""
    if by_line:
        for number, (origin, line) in enumerate(read_lines(path), 1):
            fields = {"file": name, "line": number}
            yield Record(line.rstrip("\r\n"), (), (), False, origin, fields)
        return
    lines, length = [], 0
    for _, line in read_lines(path):
        lines.append(line)
        length += len(line)
        if length > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"{path}: longer than the limit of {MAX_TEXT_CHARACTERS:,} characters "
                "for one text. Split the file. `fewner annotate` also has --lines."
            )
    yield Record("".join(lines), (), (), False, str(path), {"file": name})
