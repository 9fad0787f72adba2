"""A tag for each word, and the flat spans that the tags spell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..decoding import ScoredSpan
from ..encoder import WordEncoder
from ..network import split_state
from ..settings import EncoderSettings
from .characters import CharacterEncoder
from .crf import Crf


@dataclass(frozen=True)
class TaggerShape:
    """`recurrent` is the BiLSTM's width in each direction, or 0 for none."""

    recurrent: int
    crf: bool


class TagHead(nn.Module):
    """Tag 0 is "no name", and tag i is inside a name of label i.

    With a CRF, further tags mark the first word, which keeps adjacent names apart.
    """

    def __init__(self, width: int, labels: Sequence[str], shape: TaggerShape) -> None:
        super().__init__()
        self.labels = tuple(labels)
        self.shape = shape
        self.directions = nn.ModuleList(
            nn.LSTM(width, shape.recurrent, batch_first=True)
            for _ in range(2 if shape.recurrent else 0)
        )
        n_tags = 1 + len(labels) * (2 if shape.crf else 1)
        self.output = nn.Linear(2 * shape.recurrent or width, n_tags)
        self.crf = Crf(n_tags) if shape.crf else None

    def forward(
        self, vectors: Tensor, lengths: list[int], dropout: float = 0
    ) -> Tensor:
        """(words, tags) for texts of these lengths, whose vectors lie end to end."""
        vectors = functional.dropout(vectors, dropout)
        if self.directions:
            # Padding at the end, in each direction, is much faster than packing.
            forwards, backwards = self.directions
            ahead = _read(forwards, vectors, lengths)
            behind = _read(backwards, vectors.flip(0), lengths[::-1]).flip(0)
            vectors = functional.dropout(torch.cat([ahead, behind], dim=1), dropout)
        emissions: Tensor = self.output(vectors)
        return emissions

    def tags_of(self, spans: Iterable[tuple[int, int, str]], length: int) -> Tensor:
        tags = torch.zeros(length, dtype=torch.long)
        for start, end, label in spans:
            tags[start:end] = 1 + self.labels.index(label)
            tags[start] += len(self.labels) if self.crf else 0
        return tags.to(self.output.weight.device)

    def spans_of(self, emissions: Tensor) -> Iterator[ScoredSpan]:
        """Decode one text. A score is its words' mean probability of the label."""
        count = len(self.labels)
        tags = (
            self.crf.best_path(emissions) if self.crf else emissions.argmax(1).tolist()
        )
        shares = emissions.softmax(1)[:, 1:].unflatten(1, (-1, count)).sum(1)
        start, label = 0, None
        for position, tag in enumerate([*tags, 0]):
            if label is not None and tag != label + 1:
                score = float(shares[start:position, label].mean())
                yield ScoredSpan(start, position, self.labels[label], score)
                label = None
            if label is None and tag:
                start, label = position, (tag - 1) % count


class Tagger(nn.Module):
    def __init__(self, encoder: WordEncoder | CharacterEncoder, head: TagHead) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, texts: Sequence[Sequence[str]], dropout: float = 0) -> Tensor:
        emissions: Tensor = self.head(
            self.encoder(texts), list(map(len, texts)), dropout
        )
        return emissions

    def to_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        encoder, weights = self.encoder.to_state()
        tensors = self.head.state_dict() | {
            f"encoder.{n}": t for n, t in weights.items()
        }
        return {"encoder": encoder, "labels": self.head.labels}, tensors

    @classmethod
    def from_state(
        cls,
        description: dict[str, Any],
        tensors: dict[str, Tensor],
        settings: EncoderSettings | None,
        shape: TaggerShape,
        device: torch.device,
    ) -> Self:
        weights, own = split_state(tensors)
        encoder = (
            WordEncoder.from_state(description["encoder"], weights, settings, device)
            if settings
            else CharacterEncoder.from_state(description["encoder"], weights).to(device)
        )
        head = TagHead(encoder.width, description["labels"], shape).to(device)
        head.load_state_dict(own)
        return cls(encoder, head)


def _read(lstm: nn.Module, vectors: Tensor, lengths: list[int]) -> Tensor:
    states = lstm(pad_sequence(list(vectors.split(lengths)), batch_first=True))[0]
    present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    read: Tensor = states[present]
    return read
