"""Which XML element stands for which label."""

import re
from collections.abc import Sequence

from ...errors import InputError
from .tree import Element

# A label is written as its first element. "name:person" is <name type="person">.
TEI_ELEMENTS = (
    ("PERS", "persName"),
    ("PERS", "name:person"),
    ("LOC", "placeName"),
    ("LOC", "name:place"),
    ("LOC", "geogName"),
    ("LOC", "settlement"),
    ("LOC", "region"),
    ("LOC", "country"),
    ("ORG", "orgName"),
    ("ORG", "name:org"),
    ("DATE", "date"),
)
# These take any label as their type.
GENERIC = ("rs", "name")

_SPELLING = re.compile(r"[^\W\d][\w.-]*(:.+)?")


class Elements:
    """Pairs of a label and an element. The user's own come before the defaults."""

    def __init__(
        self, given: Sequence[tuple[str, str]], defaults: Sequence[tuple[str, str]] = ()
    ) -> None:
        self._labels: dict[str, str] = {}
        for label, element in given:
            if not _SPELLING.fullmatch(element):
                raise InputError(
                    f"{element!r} is not an element's name. Write --element "
                    'PERS=persName, or PERS=rs:person for <rs type="person">.'
                )
            if self._labels.setdefault(element, label) != label:
                raise InputError(
                    f"--element gives {element} two labels, which could not be told "
                    f"apart. Add a type to one, as in {label}={element}:{label}."
                )
        # With PER=persName, the other elements of PERS follow persName.
        renamed = {
            label: self._labels[element]
            for label, element in reversed(defaults)
            if element in self._labels and element == _first(label, defaults)
        }
        for label, element in defaults:
            self._labels.setdefault(element, renamed.get(label, label))

    def label_of(self, element: Element) -> str | None:
        kind = element.attributes.get("type", "").strip()
        if kind and element.name in GENERIC:
            return self._labels.get(f"{element.name}:{kind}")
        return self._labels.get(f"{element.name}:{kind}") or self._labels.get(
            element.name
        )

    def element_for(self, label: str) -> tuple[str, str]:
        """The name and the type, if it needs one, of a label's element."""
        spelling = _first(label, [(x, element) for element, x in self._labels.items()])
        name, _, kind = (spelling or f"{GENERIC[0]}:{label}").partition(":")
        return name, kind


def _first(label: str, pairs: Sequence[tuple[str, str]]) -> str | None:
    return next((element for own, element in pairs if own == label), None)
