"""What a voter sees of a word: its vector, its neighbours, its shape, its spelling."""

import math
from collections import Counter

import torch
from torch import Tensor
from torch.nn import functional

from ...model.spelling import ngram_ids
from ..matched import MatchedCorpus

CONTEXT_WORDS = 2000
OFFSETS = (-2, -1, 1, 2)

_COMPONENTS = 256
_NEIGHBOUR_COMPONENTS = 64
_PCA_SAMPLE = 20_000


class WordFeatures:
    """Features by word number. A "form" is a word in lower case."""

    def __init__(self, corpus: MatchedCorpus, vectors: Tensor) -> None:
        counts = Counter(word.lower() for word in corpus.words)
        ranks = {form: rank for rank, (form, _) in enumerate(counts.most_common())}
        self.forms = torch.tensor([ranks[word.lower()] for word in corpus.words])
        self.form_counts = torch.bincount(self.forms).float()
        self.ngrams = ngram_ids(list(ranks))
        # The extra last row stands for what lies beyond a text's edge.
        self._vectors = functional.pad(_principal_components(vectors), (0, 0, 0, 1))
        self._shapes = functional.pad(self._shapes_of(corpus.words), (0, 0, 0, 1))
        self._form_vectors = self.form_means(self._vectors[:-1, :_NEIGHBOUR_COMPONENTS])
        self._neighbours = _neighbours(corpus.edges)
        context = self.forms.clamp(max=CONTEXT_WORDS - 2)
        self._context = functional.pad(context, (0, 1), value=CONTEXT_WORDS - 1)

    def dense(self, words: Tensor) -> Tensor:
        neighbours = self._neighbours[words]
        adjacent = self._vectors[:, :_NEIGHBOUR_COMPONENTS][neighbours[:, 1:3]]
        parts = [
            self._vectors[words],
            adjacent.flatten(1),
            self._form_vectors[self.forms[words]],
            self._shapes[words],
            self._shapes[neighbours].flatten(1),
        ]
        return torch.cat(parts, dim=1)

    def context(self, words: Tensor) -> Tensor:
        """(n, offsets): an id for each neighbour's form in its position."""
        positions = torch.arange(len(OFFSETS)) * CONTEXT_WORDS
        return self._context[self._neighbours[words]] + positions

    def form_means(self, values: Tensor) -> Tensor:
        """Average (words, n) over the occurrences of each form."""
        sums = values.new_zeros(len(self.form_counts), values.shape[1])
        return sums.index_add_(0, self.forms, values) / self.form_counts[:, None]

    def _shapes_of(self, words: list[str]) -> Tensor:
        flags = [
            (w[0].isupper(), w.isupper(), w.isalpha(), w.isdigit(), not w.isalnum())
            for w in words
        ]
        own = torch.tensor(flags).float()
        lengths = torch.tensor([math.log(len(word)) for word in words])
        counts = self.form_counts[self.forms]
        capitalised = self.form_means(own[:, :1])[self.forms, 0]
        rest = [capitalised, lengths / 2, counts.log() / 4, (counts == 1).float()]
        shapes = torch.cat([own, torch.stack(rest, dim=1)], dim=1)
        return 2 * (shapes - shapes.mean(dim=0))


def _principal_components(vectors: Tensor) -> Tensor:
    sample = vectors[:: math.ceil(len(vectors) / _PCA_SAMPLE)].float()
    centre = sample.mean(dim=0)
    variances, axes = torch.linalg.eigh(sample.T.cov(correction=0))
    variances = variances[-_COMPONENTS:].flip(0).clamp(min=1e-6)
    # Half way to whitening: the weak directions count for more, but not for as much.
    scale = variances**-0.25 / variances.sqrt().mean().sqrt()
    axes = axes[:, -_COMPONENTS:].flip(1) * scale
    return torch.cat([(part.float() - centre) @ axes for part in vectors.split(8192)])


def _neighbours(edges: list[int]) -> Tensor:
    lengths = torch.tensor(edges).diff()
    first = torch.tensor(edges[:-1]).repeat_interleave(lengths)[:, None]
    end = torch.tensor(edges[1:]).repeat_interleave(lengths)[:, None]
    words = torch.arange(edges[-1])[:, None] + torch.tensor(OFFSETS)
    return words.masked_fill((words < first) | (words >= end), edges[-1])
