"""The Thinc model: a torch span network, over its own encoder or over a tok2vec."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, set_dropout_rate, torch2xp, xp2torch
from thinc.util import get_torch_default_device

from ..model.encoder import EncoderSettings, WordEncoder
from ..model.network import SpanNetwork
from ..model.passages import Encode, Group, text_vectors
from ..model.reader import Reader
from .doc_words import texts_of, word_tokens
from .torch_model import TorchModel


class SpanModel(TorchModel):
    network: SpanNetwork

    def __init__(
        self,
        source: EncoderSettings | Model[Any, Any],
        *,
        head_rate: float,
        reader: int = 0,
    ) -> None:
        settings = source if isinstance(source, EncoderSettings) else None
        tok2vec = source if isinstance(source, Model) else None
        super().__init__("span_model", settings, head_rate=head_rate, tok2vec=tok2vec)
        self.reader_width = reader
        self.network = SpanNetwork(None)

    def start(self, docs: list[Doc]) -> None:
        """Forget all training, and load the pretrained encoder if there is one."""
        device = get_torch_default_device()
        self.network = SpanNetwork(None)
        if self.settings:
            self.network.encoder = WordEncoder.from_pretrained(self.settings, device)
            if self.reader_width:
                self._start_reader(self.network.encoder, docs)
        for layer in self.layers:
            layer.initialize(X=docs)

    @contextmanager
    def encoding(
        self, docs: Sequence[Doc], *, is_train: bool = False, dropout: float = 0.0
    ) -> Iterator[Encode]:
        """Give vectors for passages of `docs`. On leaving, a tok2vec gets gradients."""
        self._limit_threads_if_forked()
        if (encoder := self.network.encoder) is not None:
            if is_train:
                encoder.make_tunable()
            yield lambda group: self._encode(encoder, group, is_train)
            return
        if is_train:
            set_dropout_rate(self, dropout)
        arrays, backprop = self.layers[0](list(docs), is_train)
        tensors = [xp2torch(array, requires_grad=is_train) for array in arrays]
        rows = [[token.i for token in word_tokens(doc)] for doc in docs]

        def encode(group: Group) -> torch.Tensor:
            return torch.cat(
                [
                    tensors[p.text][rows[p.text][p.window.start : p.window.end]]
                    for p in group.passages
                ]
            )

        yield encode
        if is_train:
            # A shared encoder learns only once its last listener has called back.
            gradients = (
                torch.zeros_like(t) if t.grad is None else t.grad for t in tensors
            )
            backprop([torch2xp(gradient, ops=self.ops) for gradient in gradients])

    def _encode(
        self, encoder: WordEncoder, group: Group, is_train: bool
    ) -> torch.Tensor:
        texts = [passage.words for passage in group.passages]
        vectors = self._word_vectors(encoder, texts, mask=is_train)
        if self.network.reader is not None:
            vectors = self.network.reader(vectors, texts, noisy=is_train)
        return vectors

    def _start_reader(self, encoder: WordEncoder, docs: list[Doc]) -> None:
        texts = texts_of(docs, None)
        with torch.no_grad(), self.encoding(docs) as encode:
            centre = torch.cat(text_vectors(texts, encode)).mean(dim=0)
        self.network.reader = Reader(encoder.width, self.reader_width).to(
            encoder.device
        )
        self.network.reader.centre.copy_(centre)

    def _load_network(
        self, description: dict[str, Any], tensors: dict[str, torch.Tensor]
    ) -> None:
        settings = self.settings if description["heads"] else None
        device = get_torch_default_device()
        self.network = SpanNetwork.from_state(description, tensors, settings, device)
