"""Reduce words to a form in which spellings of one name are equal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import InputError

HYPHENS = "-\u00ad\u2010\u2011\u2e17¬"
# Only the marks that serve as accents: in Indic scripts or kana, marks spell the word.
_ACCENTS = re.compile(
    r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05bf-\u05c7\u064b-\u0652]"
)
# Unicode decomposes the long s and the printer's ligatures, but not these.
_ALWAYS = str.maketrans(
    {"æ": "ae", "œ": "oe", "Æ": "AE", "Œ": "OE", "’": "'", "ʼ": "'"}
    | dict.fromkeys(HYPHENS + "\u200c\u200d", "")
)
_STROKES = str.maketrans("øłđıØŁĐ", "oldiOLD")
_EARLY_SPELLING = {"uv": {"v": "u"}, "ijy": {"j": "i", "y": "i"}}


@dataclass(frozen=True)
class Folding:
    """Which differences to ignore. docs/dictionaries.md describes each."""

    case: bool = True
    accents: bool = True
    uv: bool = False
    ijy: bool = False
    rules: Sequence[Sequence[str]] = ()

    def __post_init__(self) -> None:
        for rule in self.rules:
            if len(rule) != 2 or not rule[0] or any(map(str.isspace, "".join(rule))):
                raise InputError(
                    f"The folding rule {rule!r} is not a pair without white space. "
                    'A rule replaces letters within a word, as in ["ph", "f"].'
                )

    def fold(self, words: Iterable[str]) -> list[str]:
        """Fold words, which hold no white space. A hyphen becomes the empty string."""
        # One pass over the joined words is many times faster than one for each.
        text = self._normalise("\n".join([*words, ""]))
        for old, new in self.rules:
            text = text.replace(self._normalise(old) or old, self._normalise(new))
        for option, letters in _EARLY_SPELLING.items():
            if getattr(self, option):
                for old, new in letters.items():
                    text = text.replace(old, new).replace(old.upper(), new.upper())
        return text.split("\n")[:-1]

    def _normalise(self, text: str) -> str:
        text = unicodedata.normalize("NFKD", text)
        if self.case:
            text = text.casefold()
        if self.accents:
            text = _ACCENTS.sub("", text).translate(_STROKES)
        return text.translate(_ALWAYS)
