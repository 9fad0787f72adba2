"""A vector for each word of a text of any length."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, repeat
from typing import Any, Literal, NamedTuple, Self, SupportsIndex

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..errors import InputError
from .adapters import add_adapters, merged_weights
from .huggingface import Pretrained, describe, load_pretrained, rebuild
from .pieces import MAX_WORD_PIECES, SpecialPieces, split_words
from .precision import Precision, compute_dtype
from .source import source_for
from .spelling import SPELLING_WIDTH, spelling_vectors
from .windows import batch_by_length, tile

Tuning = Literal["auto", "lora", "full", "frozen"]

# Stands for the mask piece. No word is white space.
MASKED = " "

_MIN_WINDOW = 2 * MAX_WORD_PIECES
_CPU_BATCH_PIECES = 1024
_GPU_BATCH_PIECES = 16384
# The depths, as shares of all layers, that an enriched vector also draws on.
_LOWER_DEPTHS = (0.25, 0.625)
_LOWER_SCALE = 0.5


@dataclass(frozen=True)
class EncoderSettings:
    """See docs/components.md for what each setting does."""

    name: str
    depth: float
    tuning: Tuning
    rank: int
    window: int
    mask_rate: float
    precision: Precision
    source: str | None = None
    enrich: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.depth <= 1:
            raise InputError(
                f"The encoder's depth is {self.depth}. Give the share of its layers "
                "to keep: above 0 and at most 1."
            )
        if self.window < _MIN_WINDOW:
            raise InputError(
                f"The encoder's window is {self.window} wordpieces. "
                f"Make it at least {_MIN_WINDOW}."
            )


class _Row(NamedTuple):
    """A window's pieces, and for each the word whose vector it goes into."""

    ids: list[int]
    owners: list[int]


class WordEncoder(nn.Module):
    """Runs a transformer over windows, and averages the pieces of each word.

    An enriched vector has three `parts`: the top layer, lower layers, which know more
    of the word itself, and its spelling. `finder` comes from source training.
    """

    def __init__(
        self, pretrained: Pretrained, settings: EncoderSettings, device: torch.device
    ) -> None:
        super().__init__()
        self.transformer: Any = pretrained.transformer.requires_grad_(False)
        self.tokenizer = pretrained.tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.special = pretrained.special
        self.max_pieces = pretrained.max_pieces
        self.settings = settings
        self.device = device
        self.dtype = compute_dtype(settings.precision, device)
        hidden: int = self.transformer.config.hidden_size
        self.parts = [hidden, hidden, SPELLING_WIDTH] if settings.enrich else [hidden]
        self.width = sum(self.parts)
        self.finder: dict[str, Tensor] | None = None
        self._is_tunable = False
        self.transformer.to(device).eval()
        if settings.tuning != "full":
            # Frozen weights need no float32 master copy, nor a cast at every call.
            for module in self.transformer.modules():
                if isinstance(module, nn.Linear):
                    module.to(self.dtype)

    @classmethod
    def from_pretrained(cls, settings: EncoderSettings, device: torch.device) -> Self:
        pretrained = load_pretrained(settings.name, device, depth=settings.depth)
        if source := source_for(pretrained.transformer, settings.source):
            source.merge_into(pretrained.transformer)
        encoder = cls(pretrained, settings, device)
        encoder.finder = source.finder if source else None
        return encoder

    @classmethod
    def from_state(
        cls,
        description: dict[str, Any],
        weights: dict[str, Tensor],
        settings: EncoderSettings,
        device: torch.device,
    ) -> Self:
        pretrained = Pretrained(
            rebuild(description["transformer"], weights, device),
            Tokenizer.from_str(description["tokenizer"]),
            SpecialPieces(**description["special"]),
            description["max_pieces"],
        )
        return cls(pretrained, settings, device)

    def to_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """JSON data and tensors. Adapters are merged, so they cost nothing in use."""
        description = {
            "transformer": describe(self.transformer),
            "tokenizer": self.tokenizer.to_str(),
            "special": asdict(self.special),
            "max_pieces": self.max_pieces,
        }
        return description, merged_weights(self.transformer)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if not self.settings.enrich:
            return super().__reduce_ex__(protocol)
        # To give lower layers, transformers adds hooks that no worker can be sent.
        return self.from_state, (*self.to_state(), self.settings, self.device)

    def make_tunable(self) -> None:
        """Let gradients reach the weights that the settings say are tuned."""
        if self._is_tunable:
            return
        self._is_tunable = True
        if self.settings.tuning in ("auto", "lora"):
            add_adapters(self.transformer, rank=self.settings.rank)
        elif self.settings.tuning == "full":
            self.transformer.requires_grad_(True)
            # Few rows of this table are ever seen, and it is half of the model.
            self.transformer.get_input_embeddings().requires_grad_(False)

    def forward(self, texts: Sequence[Sequence[str]], *, mask: bool = False) -> Tensor:
        """Encode lists of words as one float32 tensor: (all words, width)."""
        words = list(chain.from_iterable(texts))
        rate = self.settings.mask_rate
        hidden = (torch.rand(len(words)) < rate).tolist() if mask else repeat(False)
        words = [MASKED if hide else w for w, hide in zip(words, hidden, strict=False)]
        pieces = split_words(self.tokenizer, words, unknown=self.special.unknown)
        for index, word in enumerate(words):
            if word == MASKED:
                pieces[index] = [self.special.mask]
        rows = self._rows(pieces, [len(text) for text in texts])
        budget = _CPU_BATCH_PIECES if self.device.type == "cpu" else _GPU_BATCH_PIECES
        # The extra last row soaks up padding, special pieces and context.
        sums = torch.zeros(len(words) + 1, sum(self.parts[:2]), device=self.device)
        for batch in batch_by_length([len(row.ids) for row in rows], budget=budget):
            ids = self._pad([rows[i].ids for i in batch], self.special.padding)
            owners = self._pad([rows[i].owners for i in batch], -1)
            owners = owners.masked_fill(owners < 0, len(words))
            present = self._pad([[1] * len(rows[i].ids) for i in batch], 0)
            with torch.autocast(
                self.device.type, self.dtype, enabled=self.dtype != torch.float32
            ):
                states = self._states(ids, present)
            sums.index_add_(0, owners.flatten(), states.flatten(0, 1).float())
        counts = torch.tensor([len(word) for word in pieces], device=self.device)
        means = sums[:-1] / counts[:, None]
        if not self.settings.enrich:
            return means
        return torch.cat([means, spelling_vectors(words, self.device)], dim=1)

    def _states(self, ids: Tensor, present: Tensor) -> Tensor:
        enrich = self.settings.enrich
        output = self.transformer(
            input_ids=ids, attention_mask=present, output_hidden_states=enrich
        )
        top: Tensor = output[0]
        if not enrich:
            return top
        layers = output.hidden_states
        low, middle = (layers[round(x * (len(layers) - 1))] for x in _LOWER_DEPTHS)
        lower = nn.functional.layer_norm(low + middle, top.shape[-1:])
        return torch.cat([top, _LOWER_SCALE * lower], dim=2)

    def _rows(self, pieces: list[list[int]], lengths: list[int]) -> list[_Row]:
        opening, closing = self.special.opening, self.special.closing
        size = min(self.settings.window, self.max_pieces) - len(opening + closing)
        rows = []
        offset = 0
        for length in lengths:
            costs = [len(word) for word in pieces[offset : offset + length]]
            for window in tile(costs, size=size, context=size // 10):
                row = _Row(list(opening), [-1] * len(opening))
                for word in range(window.start, window.end):
                    in_core = window.core_start <= word < window.core_end
                    row.ids.extend(pieces[offset + word])
                    row.owners.extend([offset + word if in_core else -1] * costs[word])
                row.ids.extend(closing)
                row.owners.extend([-1] * len(closing))
                rows.append(row)
            offset += length
        return rows

    def _pad(self, rows: list[list[int]], value: int) -> Tensor:
        longest = max(map(len, rows))
        padded = [row + [value] * (longest - len(row)) for row in rows]
        return torch.tensor(padded, device=self.device)
