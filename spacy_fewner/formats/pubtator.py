"""PubTator: a title, an abstract, and a line for each mention."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..errors import InputError
from ..records import Mention, Record, quote
from .files import read_lines
from .offsets import Quoted, checked
from .source import Source

PASSAGE = re.compile(r"([^\s|]+)\|[ta]\|(.*)")

_MENTION = re.compile(r"\S+\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)\t?([^\t]*).*")
_RELATION = re.compile(r"\S+\t[^\d\t][^\t]*\t")
_NO_IDENTIFIER = {"-", "-1", "None"}


def read_pubtator(source: Source) -> Iterator[Record]:
    lines = ((at, x.rstrip("\r\n")) for at, x in read_lines(source.path) if x.strip())
    for name, own in groupby(lines, lambda entry: re.split(r"[|\t]", entry[1])[0]):
        passages, spans, first = [], [], ""
        for origin, line in own:
            first = first or origin
            if passage := PASSAGE.fullmatch(line):
                passages.append(passage[2])
            elif mention := _MENTION.fullmatch(line):
                start, end, words, label, identifier = map(str.strip, mention.groups())
                identifier = "" if identifier in _NO_IDENTIFIER else identifier
                span = Mention(int(start), int(end), label, None, identifier)
                spans.append(Quoted(span, words, origin))
            elif not _RELATION.match(line):
                raise InputError(
                    f"{origin}: cannot read {quote(line)}. A mention needs the "
                    "document's id, start, end, text and label, with tabs between."
                )
        if not passages:
            raise InputError(f"{first}: no line '{name}|t|…' stands before it. Add it.")
        # Offsets count one character between the title and the abstract.
        text = " ".join(passages)
        placed = checked(text, spans, source.notes) if source.labelled else ()
        yield source.record(text, placed, first, id=name)
