"""Add entity tags to a TEI file, and leave every byte that it has as it is."""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from xml.sax.saxutils import quoteattr

from ...errors import InputError
from ...nesting import outer_first
from ...records import Mention, Record
from ..edges import trimmed
from ..source import Source
from .passages import Extent, Passage
from .tei import ALTERNATIVES, Tei, is_tei
from .tree import Text, parse_xml

CROSSING = "Spans that would cross an element are not tagged"
TAKEN = "Spans whose words are tagged with another label are not tagged again"
SEALED = (
    "Spans that start or end within an entity reference or CDATA, or between "
    "alternatives, are not tagged"
)

# A name goes around these, where they hold just its words. It goes inside the others.
_WRAPPED = {"choice", "app", "subst", "abbr", "expan", "ex"}
_WRAPPED |= {"w", "m", "c", "pc", "g", "num"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class TeiTagger:
    """Offers a file's passages as records, and takes them back with spans."""

    def __init__(self, source: Source) -> None:
        self._document = parse_xml(source.path)
        if not is_tei(self._document.root):
            raise InputError(
                f"{source.path}: tags are added only to TEI, and this file's root is "
                f"<{self._document.root.name}>. Write another format, such as .jsonl."
            )
        self._notes = source.notes
        self._edges = cache(self._measure)
        self._tei = Tei(self._document.root, source)
        # A tag around stray text there would make it one more alternative.
        self._between_alternatives = {
            child
            for element in self._document.root.walk()
            if element.name in ALTERNATIVES
            for child in element.children
        }

    def records(self) -> Iterator[Record]:
        return self._tei.records()

    def tagged(self, records: Iterable[Record]) -> bytes:
        """The file, with the spans of each of its `records`, which come in order."""
        content, encoding = self._document.content, self._document.encoding
        tags = []
        for passage, record in zip(self._tei.passages, records, strict=True):
            for rank, (span, start, end) in enumerate(self._placed(passage, record), 1):
                opening, closing = self._tags(span, passage.around[-1].prefix)
                # At one byte, inner spans close first, and outer ones open first.
                tags += [(start, rank, opening), (end, -rank, closing)]
        parts, position = [], 0
        for byte, _, tag in sorted(tags):
            parts += [content[position:byte], tag.encode(encoding, "xmlcharrefreplace")]
            position = byte
        return b"".join([*parts, content[position:]])

    def _placed(
        self, passage: Passage, record: Record
    ) -> Iterator[tuple[Mention, int, int]]:
        """The spans that can be tagged, outer ones first, with their bytes."""
        labels = defaultdict(set)
        for mention in self._tei.mentions(passage):
            labels[mention.start, mention.end].add(mention.label)
        extents = sorted(passage.extents, key=lambda extent: -extent.start)
        near: list[Extent] = []
        ends: list[int] = []
        for span in outer_first(trimmed(span, record.text) for span in record.spans):
            while extents and extents[-1].start < span.end:
                near.append(extents.pop())
            near = [extent for extent in near if extent.end > span.start]
            ends = [end for end in ends if end > span.start]
            known = labels[span.start, span.end]
            if span.label in known:
                continue
            start, end = self._bytes(span, passage, near)
            if known:
                problem = TAKEN
            elif any(end < span.end for end in ends) or any(
                _cross(x, span) for x in near
            ):
                problem = CROSSING
            elif start is None or end is None:
                problem = SEALED
            else:
                known.add(span.label)
                ends.append(span.end)
                yield span, start, end
                continue
            self._notes.add(problem, f"{record.origin}: {record.quote(span)}")

    def _bytes(
        self, span: Mention, passage: Passage, near: list[Extent]
    ) -> tuple[int | None, int | None]:
        held = [
            x
            for x in near
            if span.start <= x.start
            and x.end <= span.end
            and (x.end - x.start < span.end - span.start or x.element.name in _WRAPPED)
        ]
        first = [x.element for x in held if x.start == span.start]
        last = [x.element for x in held if x.end == span.end]
        if not all(self._spells("<", element.start) for element in first + last):
            return None, None
        start = self._byte(passage, span.start, span.start)
        end = self._byte(passage, span.end - 1, span.end)
        return (
            min((element.start for element in first), default=start),
            max((element.end for element in last), default=end),
        )

    def _byte(self, passage: Passage, character: int, edge: int) -> int | None:
        """The byte at `edge`, which is one of the two sides of `character`."""
        document = self._document
        run = passage.runs[
            bisect_right(passage.runs, character, key=lambda r: r.start) - 1
        ]
        node, offset = run.node, run.offset + edge - run.start
        if node.in_cdata or node in self._between_alternatives:
            return None
        if not self._spells("&", node.start):
            return self._edges(node)[offset]
        name = document.content[node.start : node.end].decode(document.encoding)[1:-1]
        if not name or document.entities.get(name, node.text) != node.text:
            return None
        return {0: node.start, len(node.text): node.end}.get(offset)

    def _measure(self, node: Text) -> Sequence[int]:
        """The byte at which each character starts, and then the node's end."""
        encoding = self._document.encoding
        widths = {
            character: len(character.encode(encoding)) for character in {*node.text}
        }
        return array(
            "q", accumulate(map(widths.__getitem__, node.text), initial=node.start)
        )

    def _spells(self, character: str, byte: int) -> bool:
        document = self._document
        return document.content.startswith(character.encode(document.encoding), byte)

    def _tags(self, span: Mention, prefix: str) -> tuple[str, str]:
        name, kind = self._tei.elements.element_for(span.label)
        if _NOT_XML.search(kind + span.identifier):
            raise InputError(
                f"XML cannot hold the control character in {kind + span.identifier!r}. "
                "Remove it from the label or identifier."
            )
        attributes = "".join(
            f" {attribute}={quoteattr(value)}"
            for attribute, value in (("type", kind), ("ref", span.identifier))
            if value
        )
        return f"<{prefix}{name}{attributes}>", f"</{prefix}{name}>"


def _cross(a: Extent, b: Mention) -> bool:
    return a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end
