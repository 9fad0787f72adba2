"""PubTator: a title, an abstract, and a line for each mention."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..errors import InputError
from ..records import Mention, Record, quote
from .lines import check_line, unchecked_lines
from .offsets import Quoted, checked
from .source import Source

PASSAGE = re.compile(r"([^\s|]+)\|[ta]\|(.*)")

_MENTION = re.compile(r"\S+\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)\t?([^\t]*).*")
_RELATION = re.compile(r"\S+\t[^\d\t][^\t]*\t")
_BETWEEN_FIELDS = re.compile(r"[|\t]")
_NO_IDENTIFIER = {"-", "-1", "None"}


def read_pubtator(source: Source) -> Iterator[Record]:
    lines = (entry for entry in unchecked_lines(source.path) if entry[1].strip())
    for name, own in groupby(lines, lambda x: _BETWEEN_FIELDS.split(x[1], 1)[0]):
        with source.one_document():
            yield _document(name.strip(), own, source)


def _document(name: str, lines: Iterable[tuple[str, str]], source: Source) -> Record:
    passages, spans, first = [], [], ""
    for origin, line in lines:
        check_line(origin, line)
        first, line = first or origin, line.rstrip("\r\n")
        if passage := PASSAGE.fullmatch(line):
            passages.append(passage[2])
        elif mention := _MENTION.fullmatch(line):
            start, end, words, label, identifier = map(str.strip, mention.groups())
            identifier = "" if identifier in _NO_IDENTIFIER else identifier
            span = Mention(int(start), int(end), label, None, identifier)
            spans.append(Quoted(span, words, origin))
        elif not _RELATION.match(line):
            raise InputError(
                f"{origin}: cannot read {quote(line)}. A mention needs the document's "
                "id, start, end, text and label, with tabs between."
            )
    if not passages:
        raise InputError(f"{first}: no line '{name}|t|…' stands before it. Add it.")
    # Offsets count one character between the title and the abstract.
    text = " ".join(passages)
    placed = checked(text, spans, source.notes) if source.labelled else ()
    return source.record(text, placed, first, id=name)
