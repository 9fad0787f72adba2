"""What counts as a word, in any script."""

import regex

# These scripts put no spaces between words, so any character may begin a name.
_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
# Accents, soft hyphens and joiners belong to the character before them.
_ATTACHED = r"[\p{M}\u00ad\u200c\u200d]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
# Python's idea of white space, which spaCy shares, adds four control characters.
_VISIBLE = r"[^\s\x1c-\x1f]"
_WORD = regex.compile(
    rf"{_LETTER}[{_LETTER}{_ATTACHED}]*|{_VISIBLE}{_ATTACHED}*", regex.VERSION1
)


def word_offsets(text: str) -> list[tuple[int, int]]:
    """Locate each run of letters and digits, and each other visible character."""
    return [match.span() for match in _WORD.finditer(text)]


def split_into_words(text: str) -> list[str]:
    """The words that `word_offsets` locates."""
    words: list[str] = _WORD.findall(text)
    return words
