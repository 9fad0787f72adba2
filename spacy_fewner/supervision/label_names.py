"""Labels as words that an encoder can read."""

import regex

_WORD = regex.compile(r"\p{Lu}{2,}|\p{Lu}?\p{Ll}+|\p{L}+|\p{N}+")


def spell_out(label: str) -> list[str]:
    """The lower-case words of a label such as `cell_line` or `HumanSettlement`."""
    return [word.lower() for word in _WORD.findall(label)] or [label]
