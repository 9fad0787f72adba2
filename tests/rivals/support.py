"""Batches and networks whose outputs are known."""

import torch
from torch import nn

from spacy_fewner.model.head import Encoded
from spacy_fewner.supervision.loss import Judged


def encoded(vectors, lengths=None):
    """Texts with these vectors, and every span of each as a candidate."""
    vectors = torch.as_tensor(vectors, dtype=torch.float32)
    texts, spans, first = [], [], 0
    for length in lengths or [len(vectors)]:
        last = first + length
        texts.append([f"w{number}" for number in range(first, last)])
        spans += [(a, b) for a in range(first, last) for b in range(a + 1, last + 1)]
        first = last
    return Encoded(texts, vectors, torch.tensor(spans))


def judged(batch, classes, count):
    """`classes` are by span, and other spans are of class 0."""
    own = torch.tensor([classes.get((a, b), 0) for a, b in batch.spans.tolist()])
    ones = torch.ones(len(own))
    return Judged(batch.spans, nn.functional.one_hot(own, count).bool(), ones, ones)


class Says(nn.Module):
    """Stands in for a word network, and gives these probabilities as logits."""

    def __init__(self, *probabilities):
        super().__init__()
        self.logits = nn.Parameter(torch.tensor(probabilities).log())

    def forward(self, batch, *, noisy=False):
        return self.logits
