"""Word vectors from two character language models (Akbik et al., 2018)."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...progress import progress_bar
from ..windows import batch_by_length

_ALPHABET = 500
_SEQUENCES_A_STEP = 32
_SEQUENCE_LENGTH = 64
_LEARN_RATE = 6e-3
_MAX_WORD_CHARACTERS = 100
_BATCH_CHARACTERS = 16384


class CharacterModel(nn.Module):
    """Predicts the next character. Number 0 in `alphabet` stands for any unknown one.

    The layers have the names that Flair gives them, so its weights load as they are.
    """

    def __init__(
        self,
        alphabet: list[str],
        embedding: int = 32,
        hidden: int = 256,
        layers: int = 1,
        projection: int | None = None,
    ) -> None:
        super().__init__()
        self.shape = {
            "alphabet": alphabet,
            "embedding": embedding,
            "hidden": hidden,
            "layers": layers,
            "projection": projection,
        }
        self.width = projection or hidden
        self._ids = {character: index for index, character in enumerate(alphabet)}
        self.encoder = nn.Embedding(len(alphabet), embedding)
        self.rnn = nn.LSTM(embedding, hidden, layers, batch_first=True)
        self.proj = nn.Linear(hidden, projection) if projection else nn.Identity()
        self.decoder = nn.Linear(self.width, len(alphabet))

    @classmethod
    def trained_on(cls, text: str, characters: int, device: torch.device) -> Self:
        """A small model that has read this many characters, drawn from `text`."""
        common = Counter(text).most_common(_ALPHABET)
        model = cls(["<unk>", *(character for character, _ in common)]).to(device)
        ids = model._encode(text)
        reach = torch.arange(min(_SEQUENCE_LENGTH + 1, len(ids)))
        steps = max(1, characters // (_SEQUENCES_A_STEP * _SEQUENCE_LENGTH))
        optimizer = torch.optim.AdamW(model.parameters(), _LEARN_RATE)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, steps)
        with progress_bar("Character model", "steps", total=steps) as bar:
            for _ in range(steps):
                starts = torch.randint(
                    len(ids) - len(reach) + 1, (_SEQUENCES_A_STEP, 1)
                )
                batch = ids[starts + reach]
                logits = model.decoder(model._states(batch[:, :-1])).flatten(0, 1)
                functional.cross_entropy(logits, batch[:, 1:].flatten()).backward()
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                bar.update()
        return model

    @torch.no_grad()
    def word_states(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each word, the state once the space after it has been read."""
        rows = [self._encode("\n" + " ".join(words) + " ") for words in texts]
        states: dict[int, Tensor] = {}
        lengths, budget = list(map(len, rows)), _BATCH_CHARACTERS
        for batch in batch_by_length(lengths, budget=budget, padding=budget // 16):
            padded = pad_sequence([rows[index] for index in batch], batch_first=True)
            for index, own in zip(batch, self._states(padded), strict=True):
                states[index] = own[list(accumulate(len(w) + 1 for w in texts[index]))]
        return [states[index] for index in range(len(texts))]

    def _encode(self, text: str) -> Tensor:
        ids = [self._ids.get(character, 0) for character in text]
        return torch.tensor(ids, device=self.encoder.weight.device)

    def _states(self, ids: Tensor) -> Tensor:
        states: Tensor = self.proj(self.rnn(self.encoder(ids))[0])
        return states


class CharacterEncoder(nn.Module):
    """Stacks a model that reads forwards and one that reads backwards. Never tuned."""

    centre: Tensor
    spread: Tensor

    def __init__(self, forwards: CharacterModel, backwards: CharacterModel) -> None:
        super().__init__()
        self.forwards, self.backwards = forwards, backwards
        self.width = forwards.width + backwards.width
        self.register_buffer("centre", torch.zeros(self.width))
        self.register_buffer("spread", torch.ones(()))
        self.requires_grad_(False)

    def standardise(self, texts: Sequence[Sequence[str]]) -> None:
        """Remove what all words share, or a tagger learns "no name" and stays there."""
        vectors = self(texts)
        self.centre = vectors.mean(dim=0)
        self.spread = vectors.std(dim=0, correction=0).mean().clamp(min=1e-3)

    def forward(self, texts: Sequence[Sequence[str]]) -> Tensor:
        texts = [[word[:_MAX_WORD_CHARACTERS] for word in words] for words in texts]
        mirrored = [[word[::-1] for word in words[::-1]] for words in texts]
        behind = [states.flip(0) for states in self.backwards.word_states(mirrored)]
        ahead = self.forwards.word_states(texts)
        states = torch.cat([torch.cat(ahead), torch.cat(behind)], dim=1)
        return (states - self.centre) / self.spread

    def to_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        shapes = {"forwards": self.forwards.shape, "backwards": self.backwards.shape}
        return shapes, dict(self.state_dict())

    @classmethod
    def from_state(cls, shapes: dict[str, Any], weights: dict[str, Tensor]) -> Self:
        encoder = cls(*(CharacterModel(**shapes[x]) for x in ("forwards", "backwards")))
        encoder.load_state_dict(weights)
        return encoder
