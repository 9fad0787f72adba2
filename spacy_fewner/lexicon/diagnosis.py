"""Say why a dictionary's terms are not found."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from ..records import Dictionary
from .folding import Folding
from .matching import Lexicon

_SAMPLE_TERMS = 20_000
_SAMPLE_TEXTS = 2000
_CATALOGUE_FORM = regex.compile(r",|\(")
# What UTF-8 looks like once it has been opened as Windows-1252.
_GARBLED = regex.compile(r"[ÃÐÑ][^\x00-\x7f]")


def likely_cause(
    lexicon: Lexicon, texts: Sequence[str], label: str | None = None
) -> str:
    """The cause and remedy for all terms, or those of `label`, by trying remedies."""
    whole, texts = lexicon.dictionary, texts[:_SAMPLE_TEXTS]
    terms = [
        term
        for term, own in zip(whole.terms, whole.labels, strict=True)
        if label in (None, own)
    ][:_SAMPLE_TERMS]

    def occur(
        tried: list[str], folding: Folding = lexicon.folding, max_edits: int = 0
    ) -> bool:
        dictionary = Dictionary(tried, [""] * len(tried), [""] * len(tried))
        trial = Lexicon(dictionary, folding, max_edits=max_edits)
        return any(map(trial.find_in_any_case, texts))

    if occur(terms):
        return (
            "They occur, but are excluded, or the texts have them in lower case, like "
            "common words. Check the exclusion list, or write the terms in lower case."
        )
    if label is None and occur(list(set(whole.labels))[:_SAMPLE_TERMS]):
        return "Its labels do occur. Are the columns 'term' and 'label' swapped?"
    if occur([_CATALOGUE_FORM.split(term)[0] for term in terms]):
        return (
            "They look like catalogue entries, as in 'Doe, Jane' or 'Paris (France)'. "
            "Write each name as it stands in the texts."
        )
    if any(map(_GARBLED.search, terms)) != any(map(_GARBLED.search, texts)):
        return "One of the files has garbled accents. Export it again as UTF-8."
    if (ours := _script(terms)) != (theirs := _script(texts)):
        return (
            f"The terms are in {ours} script and the texts in {theirs}. "
            "Give a list in the language of the texts."
        )
    if occur(
        terms, replace(lexicon.folding, case=True, accents=True, uv=True, ijy=True)
    ):
        return "Their spelling differs. Turn on the matcher's fold_uv and fold_ijy."
    if occur(terms, max_edits=2):
        return (
            "The texts spell them differently. Set the matcher's max_edits to 1 or 2."
        )
    return (
        f"The texts do not seem to speak of them ({terms[0][:60]!r} is one). "
        "Give more text, or names from these texts."
    )


def _script(texts: Iterable[str]) -> str:
    letters = Counter(c for text in texts for c in text[:200] if c.isalpha())
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[unicodedata.name(letter, "unknown").split()[0].title()] += count
    return max(scripts, key=scripts.__getitem__, default="no")
