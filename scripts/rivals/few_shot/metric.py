"""Classify every candidate by its distance to the spans of the support."""

import torch
from torch import Tensor
from torch.nn import functional

from spacy_fewner.model.head import CHUNK, Encoded, Found
from spacy_fewner.supervision.loss import Judged
from spacy_fewner.supervision.method import likeliest

from ..layers import SpanEmbedder
from .episodes import EpisodicRival

SIZE = 128


class MetricRival(EpisodicRival):
    """The papers tag words. Here they classify spans, as in SiTNER's comparison."""

    def build(self, *, source: str | None = None) -> None:
        self.source = source
        self.embedder = SpanEmbedder(self.width, SIZE)

    def compare(self, query: Tensor, support: Tensor, classes: Tensor) -> Tensor:
        """(query, classes) of logits."""
        raise NotImplementedError

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        rows = self.episode(batch)
        support = self.embedder(self.words, self.spans[rows])
        query = self.embedder(self.states(batch.vectors), batch.spans)
        logits = self.compare(query, support, self.classes[rows])
        return functional.cross_entropy(logits, judged.classes, reduction="sum")

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        support = self.embedder(self.words, self.spans)
        states = self.states(candidates.vectors)
        logits = [
            self.compare(self.embedder(states, chunk), support, self.classes)
            for chunk in candidates.spans.split(CHUNK)
        ]
        return likeliest(torch.cat(logits).softmax(1), thresholds)
