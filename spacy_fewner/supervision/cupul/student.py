"""A tagger in training, on words numbered through the whole corpus."""

import math
from collections.abc import Iterator
from copy import deepcopy

import torch
from torch import Tensor

from ...model.encoder import WordEncoder
from ...model.tagging.tagger import Tagger, TagHead
from ..matched import MatchedCorpus

_DROPOUT = 0.1
_WARM_UP_SHARE = 0.1
_WEIGHT_DECAY = 0.01


class Student:
    """A fresh copy of `template`. `vectors` stand for an encoder that is frozen."""

    def __init__(
        self, template: Tagger, corpus: MatchedCorpus, vectors: Tensor, batch_size: int
    ) -> None:
        encoder, head = template.encoder, template.head
        self.device = head.output.weight.device
        self._corpus, self._batch_size = corpus, batch_size
        self._vectors: Tensor | None = vectors
        if isinstance(encoder, WordEncoder) and encoder.settings.tuning != "frozen":
            encoder, self._vectors = deepcopy(encoder), None
            encoder.make_tunable()
        fresh = TagHead(encoder.width, head.labels, head.shape).to(self.device)
        self.tagger = Tagger(encoder, fresh)

    def start(self, rate: float, epochs: int) -> None:
        """Begin a schedule that warms up, and then falls to nothing."""
        steps = epochs * math.ceil(len(self._corpus.texts) / self._batch_size)
        warm_up = max(1, round(_WARM_UP_SHARE * steps))
        self._weights = [p for p in self.tagger.parameters() if p.requires_grad]
        self._optimizer = torch.optim.AdamW(
            self._weights, rate, weight_decay=_WEIGHT_DECAY
        )
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer,
            lambda step: min(
                (step + 1) / warm_up, (steps - step) / max(1, steps - warm_up)
            ),
        )

    def batches(self) -> Iterator[tuple[list[int], Tensor]]:
        """An epoch: each batch's texts, and the numbers of their words."""
        for batch in torch.randperm(len(self._corpus.texts)).split(self._batch_size):
            yield batch.tolist(), self._words_of(batch.tolist())

    def logits(self, texts: list[int], dropout: float = _DROPOUT) -> Tensor:
        words = [self._corpus.texts[index] for index in texts]
        if self._vectors is None:
            return self.logits_of_words(words, dropout)
        vectors = self._vectors[self._words_of(texts)].to(self.device, torch.float32)
        logits: Tensor = self.tagger.head(vectors, list(map(len, words)), dropout)
        return logits.cpu()

    def logits_of_words(
        self, words: list[list[str]], dropout: float = _DROPOUT
    ) -> Tensor:
        logits: Tensor = self.tagger(words, dropout)
        return logits.cpu()

    def step(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._schedule.step()

    @torch.no_grad()
    def predict(self) -> Tensor:
        """(all words, tags) of log probabilities."""
        batches = torch.arange(len(self._corpus.texts)).split(self._batch_size)
        return torch.cat([self.logits(b.tolist(), 0) for b in batches]).log_softmax(1)

    def _words_of(self, texts: list[int]) -> Tensor:
        edges = self._corpus.edges
        return torch.cat([torch.arange(edges[i], edges[i + 1]) for i in texts])
