"""The Thinc model of a word tagger, over a transformer or over character models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from thinc.util import get_torch_default_device

from ..errors import InputError
from ..model.encoder import WordEncoder
from ..model.passages import Group, Text, text_vectors
from ..model.settings import EncoderSettings
from ..model.tagging.characters import CharacterEncoder, CharacterModel
from ..model.tagging.flair import read_flair_model
from ..model.tagging.tagger import Tagger, TaggerShape, TagHead
from .torch_model import TorchModel

_SAMPLE_TEXTS = 200


@dataclass(frozen=True)
class CharacterSettings:
    """Two Flair files, or else how many characters to train each model on."""

    forwards: str | None
    backwards: str | None
    characters: int

    def build(
        self, texts: Sequence[list[str]], device: torch.device
    ) -> CharacterEncoder:
        if self.forwards and self.backwards:
            forwards = read_flair_model(self.forwards, forwards=True)
            backwards = read_flair_model(self.backwards, forwards=False)
        elif self.forwards or self.backwards:
            raise InputError("One Flair model is named. Give forwards and backwards.")
        else:
            text = "\n" + "\n".join(" ".join(words) for words in texts) + "\n"
            forwards = CharacterModel.trained_on(text, self.characters, device)
            backwards = CharacterModel.trained_on(text[::-1], self.characters, device)
        encoder = CharacterEncoder(forwards, backwards).to(device)
        encoder.standardise(texts[:: math.ceil(len(texts) / _SAMPLE_TEXTS)])
        return encoder


class TaggerModel(TorchModel):
    network: Tagger | None

    def __init__(
        self, source: EncoderSettings | CharacterSettings, shape: TaggerShape
    ) -> None:
        settings = source if isinstance(source, EncoderSettings) else None
        super().__init__("tagger_model", settings, head_rate=1.0)
        self.source = source
        self.shape = shape
        self.network = None

    def untrained(self, texts: Sequence[list[str]], labels: Sequence[str]) -> Tagger:
        device = get_torch_default_device()
        encoder = (
            WordEncoder.from_pretrained(self.source, device)
            if isinstance(self.source, EncoderSettings)
            else self.source.build(texts, device)
        )
        return Tagger(encoder, TagHead(encoder.width, labels, self.shape).to(device))

    def emissions(
        self, texts: Sequence[Text], dropout: float = 0
    ) -> list[torch.Tensor]:
        """Each text's (words, tags)."""
        self._limit_threads_if_forked()
        tagger = self.network
        assert tagger is not None

        def emit(group: Group) -> torch.Tensor:
            words = [passage.words for passage in group.passages]
            if isinstance(tagger.encoder, WordEncoder):
                vectors = self._word_vectors(tagger.encoder, words)
            else:
                vectors = tagger.encoder(words)
            return tagger.head.forward(vectors, list(map(len, words)), dropout)

        return text_vectors(texts, emit)

    def _load_network(
        self, description: dict[str, Any], tensors: dict[str, torch.Tensor]
    ) -> None:
        self.network = None
        if tensors:
            self.network = Tagger.from_state(
                description,
                tensors,
                self.settings,
                self.shape,
                get_torch_default_device(),
            )
