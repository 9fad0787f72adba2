"""Texts laid end to end, with the names that are known in them."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ..errors import InputError

_MIN_TERMS = 4
_MAX_MATCHED_SHARE = 0.8


class Known(NamedTuple):
    """Words `start:end` spell a known `term`, which has one of `labels`."""

    start: int
    end: int
    term: str
    labels: frozenset[str]


class MatchedCorpus:
    """Words are numbered through all texts. `edges` holds each text's first.

    `outer` are the known names that overlap no earlier or longer one. For each
    word, `owner` is its name's index in `outer` or -1, and `allowed` is the
    (words, labels) mask of the labels that it is known by. `is_first` and `is_last`
    tell where the owner changes.
    """

    def __init__(
        self, texts: Sequence[list[str]], known: Sequence[Sequence[Known]]
    ) -> None:
        self.texts = texts
        self.words = list(chain.from_iterable(texts))
        self.edges = [0, *accumulate(map(len, texts))]
        self.known = sorted(
            (
                name._replace(start=name.start + offset, end=name.end + offset)
                for offset, names in zip(self.edges, known, strict=False)
                for name in names
            ),
            key=lambda name: (name.start, -name.end, name.term),
        )
        self.outer: list[Known] = []
        for name in self.known:
            if not self.outer or name.start >= self.outer[-1].end:
                self.outer.append(name)
        self.labels = sorted({label for name in self.known for label in name.labels})
        owner = numpy.full(len(self.words), -1)
        allowed = numpy.zeros((len(self.words), len(self.labels)), bool)
        for index, (start, end, _, labels) in enumerate(self.outer):
            owner[start:end] = index
            allowed[start:end] = [label in labels for label in self.labels]
        self.owner, self.allowed = torch.from_numpy(owner), torch.from_numpy(allowed)
        self.is_matched = self.owner >= 0
        changes = functional.pad(self.owner.diff() != 0, (1, 1), value=True)
        self.is_first, self.is_last = changes[:-1], changes[1:]

    def check_usable(self) -> None:
        if len(terms := self.term_counts()) < _MIN_TERMS:
            raise InputError(
                f"Only {sorted(terms)} occur in the texts, and learning what names "
                f"look like takes at least {_MIN_TERMS}. Give more names or more text."
            )
        if self.is_matched.float().mean() > _MAX_MATCHED_SHARE:
            raise InputError(
                "Nearly every word of the texts is in the dictionary, so nothing shows "
                "what is not a name. Give running text, and a list of names alone."
            )

    def per_word(self, values: Sequence[float], elsewhere: float) -> Tensor:
        """Spread a value for each of `outer` over its words."""
        return torch.tensor([*values, elsewhere])[self.owner]

    def term_counts(self) -> Counter[str]:
        return Counter(name.term for name in self.outer)
