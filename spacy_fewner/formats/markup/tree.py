"""Parse XML into a tree that knows which bytes each node came from.

Tags can then be added without writing the rest of the file anew, which would change
its quoting, entities and layout. Of the usual parsers, only expat tells the bytes.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from ...errors import InputError
from ..lines import read_bytes

MAX_BYTES = 200_000_000
MAX_TAGS = 10_000_000
MAX_DEPTH = 200
# A file may grow this many times, plus a megabyte, as its entities are written out.
MAX_EXPANSION = 20
# A piece of text costs memory even if it is short.
_LEAST_CHARACTERS = 10


@dataclass(slots=True, eq=False)
class Text:
    """Characters that bytes `start:end` spell, or refer to as an entity."""

    text: str
    start: int
    end: int = 0
    in_cdata: bool = False


@dataclass(slots=True, eq=False)
class Element:
    """An element at bytes `start:end`. `name` lacks the `prefix`, which ends in ':'."""

    name: str
    prefix: str
    attributes: dict[str, str]
    line: int
    start: int
    end: int = 0
    children: list["Element | Text"] = field(default_factory=list)

    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def walk(self) -> Iterator["Element"]:
        """This element and all within it."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.elements())


class Document(NamedTuple):
    """`entities` has the text of each entity that the file itself declares."""

    root: Element
    content: bytes
    encoding: str
    entities: dict[str, str]


def parse_xml(path: Path) -> Document:
    """Parse a file. No DTD or other file is ever opened on its behalf."""
    content = read_bytes(path, MAX_BYTES)
    if content.count(b"<") > MAX_TAGS:
        raise InputError(f"{path}: past the limit of {MAX_TAGS:,} tags. Split it.")
    builder = _Builder(path, room=MAX_EXPANSION * len(content) + 2**20)
    try:
        builder.parser.Parse(content, True)
    except InputError:
        raise
    except expat.ExpatError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.offset + 1}: broken XML "
            f"({expat.ErrorString(error.code)}). Correct it there, and check that the "
            "file is in the encoding that its first line declares, or else UTF-8."
        ) from None
    except (ValueError, LookupError) as error:
        raise InputError(
            f"{path}: cannot read its encoding ({error}). Save it as UTF-8."
        ) from None
    encoding = builder.encoding
    # Python's plain "utf-16" would put a byte-order mark before every tag.
    if b"\0" in content[:4]:
        encoding = json.detect_encoding(content.lstrip(b"\xfe\xff"))
    root = builder.open[0].elements()[0]
    return Document(root, content, encoding, builder.entities)


class _Builder:
    def __init__(self, path: Path, *, room: int) -> None:
        self.path = path
        self._room = room
        self.encoding = "utf-8"
        self.entities: dict[str, str] = {}
        self.open = [Element("", "", {}, 0, 0)]
        self._in_cdata = False
        self._unfinished: Element | Text | None = None
        self.parser = parser = expat.ParserCreate()
        parser.XmlDeclHandler = self._declare
        parser.EntityDeclHandler = self._declare_entity
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = self._toggle_cdata
        parser.EndCdataSectionHandler = self._toggle_cdata
        parser.DefaultHandlerExpand = lambda _: self._advance()
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"&{name};")
        parser.ExternalEntityRefHandler = lambda *ids: self._refuse(repr(ids[2]))

    def _advance(self, unfinished: Element | Text | None = None) -> int:
        """Where this event starts, which is where the last one ended."""
        position = self.parser.CurrentByteIndex
        if self._unfinished:
            self._unfinished.end = position
        self._unfinished = unfinished
        return position

    def _declare(self, version: str, encoding: str | None, standalone: int) -> None:
        self.encoding = encoding or self.encoding

    def _declare_entity(
        self, name: str, is_parameter: bool, value: str | None, *_: str | None
    ) -> None:
        self.entities.setdefault(name, value or "")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.parser.CurrentLineNumber
        if len(self.open) > MAX_DEPTH:
            raise InputError(
                f"{self.path}, line {line}: elements nest past the limit of "
                f"{MAX_DEPTH} levels. Flatten them."
            )
        self._spend(len(tag) + sum(map(len, attributes.values())))
        prefix, colon, name = tag.rpartition(":")
        element = Element(name, prefix + colon, attributes, line, self._advance())
        self.open[-1].children.append(element)
        self.open.append(element)

    def _end(self, tag: str) -> None:
        self._advance(self.open.pop())

    def _text(self, text: str) -> None:
        self._spend(len(text))
        node = Text(text, 0, in_cdata=self._in_cdata)
        node.start = self._advance(node)
        self.open[-1].children.append(node)

    def _spend(self, characters: int) -> None:
        self._room -= max(characters, _LEAST_CHARACTERS)
        if self._room < 0:
            raise InputError(
                f"{self.path}, line {self.parser.CurrentLineNumber}: its entities "
                f"make it grow past the limit of {MAX_EXPANSION} times its size. Check "
                "their declarations."
            )

    def _toggle_cdata(self) -> None:
        self._advance()
        self._in_cdata = not self._in_cdata

    def _refuse(self, entity: str) -> NoReturn:
        raise InputError(
            f"{self.path}, line {self.parser.CurrentLineNumber}: the entity {entity} "
            "comes from another file, and those are never read. Write out its text."
        )
