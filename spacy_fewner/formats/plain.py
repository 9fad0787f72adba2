"""Plain text, with no annotation."""

from collections.abc import Iterator

from ..records import Record
from .lines import check_line, read_whole, unchecked_lines
from .source import Source


def read_plain(source: Source) -> Iterator[Record]:
    """Read the file as one text, so that offsets are the file's, or a text a line."""
    if not source.by_line:
        yield source.record(read_whole(source.path), (), str(source.path))
        return
    for number, (origin, line) in enumerate(unchecked_lines(source.path), 1):
        with source.one_document():
            check_line(origin, line)
            yield source.record(line.rstrip("\r\n"), (), origin, line=number)
