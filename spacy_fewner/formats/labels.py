"""Catch one label that is typed in two ways, which would be learnt as two."""

import unicodedata

from ..errors import InputError


class LabelSpellings:
    """Refuses the second spelling or, unless `strict`, lists it in `clashes`."""

    def __init__(self, *, strict: bool = True) -> None:
        self.clashes: list[str] = []
        self._strict = strict
        self._seen: set[str] = set()
        self._first: dict[str, tuple[str, str]] = {}

    def check(self, label: str, origin: str) -> None:
        if label in self._seen:
            return
        self._seen.add(label)
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".\0")
        other, other_origin = self._first.setdefault(key, (label, origin))
        if other != label:
            # An accent that is a character of its own shows only as an escape.
            look_alike = (
                len({unicodedata.normalize("NFC", x) for x in (label, other)}) == 1
            )
            new, old = map(ascii if look_alike else repr, (label, other))
            self.clashes.append(
                f"{origin}: the label {new} is nearly {old} ({other_origin}). "
                "Spell them alike, or give them clearly different names."
            )
            if self._strict:
                raise InputError(self.clashes[-1])
