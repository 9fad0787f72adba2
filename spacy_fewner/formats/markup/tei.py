"""TEI: the text as a reader sees it, without the header."""

from collections.abc import Iterator
from functools import cache

from ...records import Mention, Record, quote
from ..source import Source
from .elements import GENERIC, TEI_ELEMENTS, Elements
from .passages import Passage, Role, passages_of
from .tree import Element

# Of the elements in one of these, only one is read.
ALTERNATIVES = ("choice", "app", "rdgGrp")

_BLOCKS = """TEI teiCorpus text group front body back div div1 div2 div3 div4 div5 div6
div7 p ab head l lg list item table row cell sp speaker stage u argument opener closer
dateline salute signed byline trailer epigraph postscript titlePage titlePart docTitle
docAuthor docDate docImprint docEdition listBibl biblStruct listWit witness listPerson
person listPlace place listOrg org entry sense castItem addrLine sourceDoc surface zone
line"""
_METADATA = ("teiHeader", "facsimile", "standOff")
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(("note", "figure", "fw", "floatingText", "witDetail"), Role.ASIDE),
    **dict.fromkeys(("choice", "app", "subst"), Role.CHOICE),
    **dict.fromkeys(("lb", "pb", "cb", "space"), Role.SPACE),
    **dict.fromkeys(
        (*_METADATA, "del", "am", "gap", "index", "binaryObject"), Role.UNREAD
    ),
}
# Of alternatives, the editor's is the likeliest to be spelt as a name usually is.
_PREFERRED = ("lem", "corr", "reg", "expan")


def is_tei(root: Element) -> bool:
    return root.name in ("TEI", "TEI.2", "teiCorpus") or any(
        "tei-c.org" in value
        for name, value in root.attributes.items()
        if name == f"xmlns:{root.prefix}".rstrip(":")
    )


class Tei:
    """A TEI file's passages, and the entities that it marks."""

    def __init__(self, root: Element, source: Source) -> None:
        self.source = source
        self.elements = Elements(source.layout.elements, TEI_ELEMENTS)
        self._chosen = cache(_chosen)
        self.passages = passages_of(root, self._role_of)

    def records(self) -> Iterator[Record]:
        for passage in self.passages:
            inherited: dict[str, str] = {}
            for element in passage.around:
                inherited |= element.attributes
            line = passage.around[-1].line
            yield self.source.record(
                passage.text,
                self._noting_unlabelled(passage),
                f"{self.source.path}, line {line}",
                line=line,
                doc=inherited.get("xml:id"),
                lang=inherited.get("xml:lang"),
            )

    def mentions(self, passage: Passage) -> list[Mention]:
        return [
            Mention(x.start, x.end, label, None, _identifier(x.element))
            for x in passage.extents
            if x.is_entity and (label := self._label_of(x.element))
        ]

    def _noting_unlabelled(self, passage: Passage) -> Iterator[Mention]:
        yield from self.mentions(passage)
        for x in passage.extents:
            if x.element.name in GENERIC and not x.is_entity:
                self.source.notes.add(
                    "Names without a type are left out, unless --element maps them",
                    f"{self.source.path}, line {x.element.line}: "
                    f"{quote(passage.text[max(x.start, 0) : x.end])}",
                )

    def _label_of(self, element: Element) -> str | None:
        label = self.elements.label_of(element)
        if label is None and element.name in GENERIC:
            return element.attributes.get("type", "").strip() or None
        return label

    def _role_of(self, element: Element, parent: Element) -> Role:
        role = _ROLES.get(element.name, Role.INLINE)
        if role is Role.SPACE and element.attributes.get("break") == "no":
            return Role.JOIN
        is_choice = parent.name in ALTERNATIVES and role is not Role.ASIDE
        if role is Role.UNREAD or (is_choice and element is not self._chosen(parent)):
            self._note_unread(element)
            return Role.UNREAD
        return Role.ENTITY if self._label_of(element) else role

    def _note_unread(self, unread: Element) -> None:
        if self.source.labelled and unread.name not in _METADATA:
            for element in filter(self._label_of, unread.walk()):
                self.source.notes.add(
                    "Names in deleted text or in a reading not taken are left out",
                    f"{self.source.path}, line {element.line}: <{element.name}>",
                )


def _chosen(choice: Element) -> Element:
    return min(
        choice.elements(),
        key=lambda option: (option.name not in _PREFERRED, option.name in _ROLES),
    )


def _identifier(element: Element) -> str:
    return element.attributes.get("ref") or element.attributes.get("key", "")
