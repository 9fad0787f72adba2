"""Catch one label that is typed in two ways, which would be learnt as two."""

import unicodedata

from ..errors import InputError


class LabelSpellings:
    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str]] = {}

    def check(self, label: str, origin: str) -> None:
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".\0")
        other, other_origin = self._first.setdefault(key, (label, origin))
        if other != label:
            raise InputError(
                f"{origin}: the label {label!r} is nearly {other!r} ({other_origin}). "
                "Spell them alike, or give them clearly different names."
            )
