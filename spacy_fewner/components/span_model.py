"""The Thinc model: a torch span network, over its own encoder or over a tok2vec."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, set_dropout_rate, torch2xp, xp2torch
from thinc.util import get_torch_default_device

from ..model.encoder import WordEncoder
from ..model.head import Head, SpanHead
from ..model.network import SpanNetwork
from ..model.passages import Encode, Group, Text, text_vectors
from ..model.reader import Reader
from ..model.settings import EncoderSettings
from .doc_words import texts_of, word_indices
from .torch_model import TorchModel

# Builds a head from its vectors' parts, its labels and its longest span.
MakeHead = Callable[..., Head]

# With fewer labelled words, tuning a source-trained encoder gains too little.
_TUNE_FROM_WORDS = 5000


class SpanModel(TorchModel):
    network: SpanNetwork

    def __init__(
        self,
        source: EncoderSettings | Model[Any, Any],
        *,
        head_rate: float,
        reader: int = 0,
        make_head: MakeHead = SpanHead,
    ) -> None:
        settings = source if isinstance(source, EncoderSettings) else None
        tok2vec = source if isinstance(source, Model) else None
        super().__init__("span_model", settings, head_rate=head_rate, tok2vec=tok2vec)
        self.reader_width = reader
        self._can_reuse_encoder = False
        self.make_head = make_head
        self.network = SpanNetwork(None)

    @property
    def finder(self) -> dict[str, torch.Tensor] | None:
        """What source training learnt of spans, if it fits this model's vectors."""
        encoder = self.network.encoder
        return encoder.finder if encoder and not self.reader_width else None

    def start(
        self,
        sample: list[Doc],
        texts: Sequence[Text],
        *,
        labelled_words: int,
        cache: str | None,
    ) -> None:
        """Forget all training, and get ready to learn from `texts`."""
        untouched = self.network.encoder if self._can_reuse_encoder else None
        self.network = SpanNetwork(None)
        for layer in self.layers:
            layer.initialize(X=sample)
        if not self.settings:
            return
        device = get_torch_default_device()
        encoder = untouched or WordEncoder.from_pretrained(self.settings, device)
        self.network.encoder = encoder
        if self.settings.tuning == "auto":
            self.is_frozen = bool(encoder.finder) and labelled_words < _TUNE_FROM_WORDS
        self._can_reuse_encoder = self.is_frozen
        self.keep_vectors(texts, cache)
        if self.reader_width:
            self._start_reader(encoder, sample)

    def keep_vectors(self, texts: Sequence[Text], cache: str | None) -> None:
        """Encode texts once and for all, if the encoder is frozen."""
        if self.is_frozen:
            self.untuned_vectors([text.words for text in texts], cache)

    def new_head(self, labels: Sequence[str], max_width: int, width: int) -> Head:
        """An untrained head for this model's vectors, which are `width` wide."""
        encoder = None if self.reader_width else self.network.encoder
        head = self.make_head(encoder.parts if encoder else [width], labels, max_width)
        if self.finder:
            head.adopt_finder(self.finder)
        return head

    @contextmanager
    def encoding(
        self, docs: Sequence[Doc], *, is_train: bool = False, dropout: float = 0.0
    ) -> Iterator[Encode]:
        """Give vectors for passages of `docs`. On leaving, a tok2vec gets gradients."""
        self._limit_threads_if_forked()
        if (encoder := self.network.encoder) is not None:
            if is_train and not self.is_frozen:
                encoder.make_tunable()
            yield lambda group: self._encode(encoder, group, is_train)
            return
        if is_train:
            set_dropout_rate(self, dropout)
        arrays, backprop = self.layers[0](list(docs), is_train)
        tensors = [xp2torch(array, requires_grad=is_train) for array in arrays]
        rows = list(map(word_indices, docs))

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
        elif is_train and self.is_frozen:
            rate = self.network.heads[0].frozen_dropout
            vectors = vectors * (torch.rand_like(vectors) > rate) / (1 - rate)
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
        self.network = SpanNetwork.from_state(
            description, tensors, settings, device, self.make_head
        )
        self._can_reuse_encoder = False
        if settings and settings.tuning == "auto":
            self.is_frozen = description["is_frozen"]

    def _network_state(self) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
        description, tensors = self.network.to_state()
        return description | {"is_frozen": self.is_frozen}, tensors
