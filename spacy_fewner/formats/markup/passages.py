"""The running text of an XML file, a paragraph at a time, and where it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .tree import Element, Text

_WORDS = re.compile(r"\S+(?: \S+)*")
_HYPHENS = "-\u00ad\u2010\u2e17¬="
# The end of an element that goes on into the next passage.
_BEYOND = 2**62


class Role(Enum):
    """What an element does to the running text."""

    INLINE = auto()
    ENTITY = auto()
    BLOCK = auto()  # Ends a passage, and holds others.
    ASIDE = auto()  # Holds other passages, while the text runs on around it.
    CHOICE = auto()  # Holds alternatives, between which white space means nothing.
    SPACE = auto()
    JOIN = auto()  # A break within a word.
    UNREAD = auto()


# An element's role, given it and its parent.
RoleOf = Callable[[Element, Element], Role]


@dataclass(slots=True, eq=False)
class Extent:
    """The characters of a passage that an element holds, less outer white space."""

    element: Element
    is_entity: bool
    start: int = -1
    end: int = _BEYOND


class Run(NamedTuple):
    """The passage goes on from `start` with a node's text, from its `offset`."""

    start: int
    node: Text
    offset: int


@dataclass
class Passage:
    """Text with single spaces. `around` has the elements that hold its first word."""

    text: str = ""
    around: tuple[Element, ...] = ()
    runs: list[Run] = field(default_factory=list)
    extents: list[Extent] = field(default_factory=list)


def passages_of(root: Element, role_of: RoleOf) -> list[Passage]:
    """Every passage that holds a word, in the order in which they start."""
    passages: list[Passage] = []
    flow = _Flow(role_of, passages, [])
    flow.enter(root)
    flow.finish()
    return passages


class _Flow:
    def __init__(
        self, role_of: RoleOf, passages: list[Passage], around: list[Element]
    ) -> None:
        self._role_of, self._passages, self._around = role_of, passages, around
        self._open: list[Extent] = []
        self._wordless: list[Extent] = []
        self._passage = Passage()
        self._parts: list[str] = []
        self._length = 0
        self._spaced = self._joined = False

    def enter(self, element: Element, *, is_choice: bool = False) -> None:
        self._around.append(element)
        for child in element.children:
            if isinstance(child, Element):
                self._visit(child, self._role_of(child, element))
            elif not child.text.isspace():
                self._add(child)
            elif not is_choice:
                self._spaced = True
        self._around.pop()

    def finish(self) -> None:
        passage = self._passage
        passage.text = "".join(self._parts)
        begun = [extent for extent in self._open if extent not in self._wordless]
        passage.extents += [Extent(x.element, False, x.start) for x in begun]
        passage.extents = [x for x in passage.extents if max(x.start, 0) < x.end]
        for extent in begun:
            extent.start = -1
        self._passage, self._parts, self._length = Passage(), [], 0
        self._spaced = self._joined = False

    def _visit(self, element: Element, role: Role) -> None:
        if role is Role.ASIDE:
            aside = _Flow(self._role_of, self._passages, self._around)
            aside.enter(element)
            aside.finish()
        elif role is Role.JOIN:
            self._joined = True
        elif role is Role.BLOCK and not any(x.is_entity for x in self._open):
            self.finish()
            self.enter(element)
            self.finish()
        elif role is not Role.UNREAD:
            is_spaced = role in (Role.BLOCK, Role.SPACE)
            self._spaced |= is_spaced
            self._enclose(element, role)
            self._spaced |= is_spaced

    def _enclose(self, element: Element, role: Role) -> None:
        extent = Extent(element, role is Role.ENTITY)
        self._open.append(extent)
        self._wordless.append(extent)
        self.enter(element, is_choice=role is Role.CHOICE)
        self._open.pop()
        if self._wordless:
            self._wordless.pop()
        else:
            extent.end = self._length
            self._passage.extents.append(extent)

    def _add(self, node: Text) -> None:
        for words in _WORDS.finditer(node.text):
            if not self._parts:
                self._passage.around = tuple(self._around)
                self._passages.append(self._passage)
            elif self._joined:
                self._drop_hyphen(words[0])
            elif self._spaced or words.start():
                self._append(" ")
            while self._wordless:
                self._wordless.pop().start = self._length
            self._passage.runs.append(Run(self._length, node, words.start()))
            self._append(words[0])
            self._spaced, self._joined = words.end() < len(node.text), False

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def _drop_hyphen(self, rest: str) -> None:
        """Pon-/toise is one word, while Saint-/Denis keeps its hyphen."""
        before = "".join(self._parts[-2:])[-2:]
        if before[-1] in _HYPHENS and before[0].isalpha() and not rest[0].isupper():
            self._parts[-1] = self._parts[-1][:-1]
            self._length -= 1
            for extent in reversed(self._passage.extents):
                if extent.end <= self._length:
                    break
                extent.end = self._length
