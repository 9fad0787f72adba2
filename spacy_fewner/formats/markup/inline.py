"""XML of any vocabulary in which elements amid the text mark entities."""

from collections.abc import Iterator

from ...records import Mention, Record, quote
from ..brat import DISCONTINUOUS
from ..source import Source
from .elements import Elements
from .passages import Passage, Role, passages_of
from .tei import Tei, is_tei
from .tree import Element, Text, parse_xml

_LABEL_ATTRIBUTES = ("type", "label", "sem", "class", "category")
_IDENTIFIER_ATTRIBUTES = ("ref", "kb_id", "key")
_BREAKS = ("br", "lb")
_EMPHASIS = ("b", "i", "u", "em", "strong", "sub", "sup", "hi", "sc", "bold", "italic")
_TYPOGRAPHY = {*_BREAKS, *_EMPHASIS, "a", "xref", "pb"}


def read_xml(source: Source) -> Iterator[Record]:
    root = parse_xml(source.path).root
    yield from (Tei if is_tei(root) else _Inline)(root, source).records()


class _Inline:
    """An element is inline if one of its name, anywhere, has text beside it."""

    def __init__(self, root: Element, source: Source) -> None:
        self._root, self._source = root, source
        self._given = Elements(source.layout.elements)
        self._inline: set[str] = set()
        self._typed: set[str] = set()
        for element in root.walk():
            if _kind(element):
                self._typed.add(element.name)
            if element.name in self._inline or any(
                child.text.strip()
                if isinstance(child, Text)
                else child.name in _EMPHASIS
                for child in element.children
            ):
                self._inline.update(child.name for child in element.elements())

    def records(self) -> Iterator[Record]:
        source = self._source
        passages = passages_of(self._root, self._role_of)
        marked = {self._block(p).name for p in passages if self._entities(p)}
        # What is never marked, such as a document's number, describes what follows.
        about: dict[str, str] = {}
        for passage in passages:
            block = self._block(passage)
            origin = f"{source.path}, line {block.line}"
            if source.labelled and marked and block.name not in marked:
                about[f"<{block.name}>"] = passage.text
                source.notes.add(
                    f"<{block.name}> never holds an entity, so it is not read as text",
                    origin,
                )
            else:
                spans = self._mentions(passage, origin)
                yield source.record(
                    passage.text, spans, origin, line=block.line, **about
                )

    def _role_of(self, element: Element, parent: Element) -> Role:
        if self._given.label_of(element):
            return Role.ENTITY
        if element.name not in self._inline:
            return Role.BLOCK
        if element.name in _TYPOGRAPHY or self._source.layout.elements:
            return Role.SPACE if element.name in _BREAKS else Role.INLINE
        return Role.ENTITY

    def _block(self, passage: Passage) -> Element:
        blocks = (
            x for x in reversed(passage.around) if self._role_of(x, x) is Role.BLOCK
        )
        return next(blocks, self._root)

    def _entities(self, passage: Passage) -> bool:
        return any(extent.is_entity for extent in passage.extents)

    def _mentions(self, passage: Passage, origin: str) -> Iterator[Mention]:
        for extent in passage.extents:
            if not extent.is_entity:
                continue
            element, start, end = extent.element, extent.start, extent.end
            own = _kind(element) if element.name in self._typed else element.name
            label = self._given.label_of(element) or own
            # A formula such as (AND a b) stands for names that share some words.
            if not label or label.startswith("("):
                self._source.notes.add(
                    DISCONTINUOUS if label else "Elements without a label are left out",
                    f"{origin}: {quote(passage.text[start:end])}",
                )
                continue
            identifier = _attribute(element, _IDENTIFIER_ATTRIBUTES)
            # A class of an ontology is named after its '#'.
            yield Mention(
                start, end, label.rpartition("#")[2] or label, None, identifier
            )


def _kind(element: Element) -> str:
    return _attribute(element, _LABEL_ATTRIBUTES)


def _attribute(element: Element, names: tuple[str, ...]) -> str:
    values = {name.lower(): value.strip() for name, value in element.attributes.items()}
    return next(filter(None, map(values.get, names)), "")
