"""A light layer that adds spelling and neighbours to an encoder's word vectors.

With it, a frozen encoder serves as well as a tuned one once there is much text to
learn from, and the text has to be encoded only once.
"""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from .activation import gelu
from .spelling import NGRAM_BUCKETS, ngram_ids

_EMBEDDING = 32
# Embeddings start at zero and are rarely updated, so they are scaled up to keep pace.
_SPELLING_SCALE = 4.0
_LAYERS = 2
_VECTOR_DROPOUT = 0.3
_SPELLING_DROPOUT = 0.2
_SHAPE_WEIGHTS = (2, 2, 1, 1, 0.2)
_LONG_WORD = 12


class Reader(nn.Module):
    """Maps vectors that are `inputs` wide to ones that are `width` wide."""

    centre: Tensor

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.spelling = nn.EmbeddingBag(NGRAM_BUCKETS, _EMBEDDING, padding_idx=0)
        nn.init.zeros_(self.spelling.weight)
        self.project = nn.Linear(inputs + _EMBEDDING + len(_SHAPE_WEIGHTS), width)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(_LAYERS))
        self.register_buffer("centre", torch.zeros(inputs))

    def forward(
        self, vectors: Tensor, texts: Sequence[Sequence[str]], *, noisy: bool = False
    ) -> Tensor:
        """The texts' vectors lie end to end. No word sees past its own text."""
        words = list(chain.from_iterable(texts))
        ngrams = ngram_ids([word.lower() for word in words]).to(vectors.device)
        spelling = self.spelling(ngrams) * _SPELLING_SCALE
        shapes = _shapes(words).to(vectors.device) * vectors.new_tensor(_SHAPE_WEIGHTS)
        vectors = vectors - self.centre
        if noisy:
            kept = torch.rand_like(vectors) > _VECTOR_DROPOUT
            vectors = vectors * kept / (1 - _VECTOR_DROPOUT)
            # With no spelling, a word looks like one that training never saw.
            spelling = spelling * (torch.rand_like(spelling[:, :1]) > _SPELLING_DROPOUT)
            spelling = functional.dropout(spelling, _SPELLING_DROPOUT)
        hidden = gelu(self.project(torch.cat([vectors, spelling, shapes], 1)))
        has_left = torch.ones_like(hidden[:, :1])
        has_left[[0, *accumulate(map(len, texts[:-1]))]] = 0
        has_right = has_left.roll(-1, 0)
        for layer in self.layers:
            around = [
                hidden.roll(1, 0) * has_left,
                hidden,
                hidden.roll(-1, 0) * has_right,
            ]
            hidden = hidden + gelu(layer(torch.cat(around, 1)))
        return hidden


def _shapes(words: Sequence[str]) -> Tensor:
    traits = (
        (w[0].isupper(), w.isupper(), w.isalpha(), w.isdigit(), min(len(w), _LONG_WORD))
        for w in words
    )
    table = numpy.frombuffer(bytearray(chain.from_iterable(traits)), numpy.uint8)
    return torch.from_numpy(table).view(len(words), len(_SHAPE_WEIGHTS))
