"""A vector for each word of a text of any length."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain, repeat
from typing import Any, Self, SupportsIndex

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from .adapters import add_adapters, merged_weights
from .huggingface import Pretrained, describe, load_pretrained, rebuild
from .int8 import Int8Transformer, can_run_in_int8
from .pieces import Row, SpecialPieces, split_words, window_rows
from .precision import batch_pieces, compute_dtype
from .settings import EncoderSettings
from .source import source_for
from .spelling import SPELLING_WIDTH, spelling_vectors
from .windows import batch_by_length

# Stands for the mask piece. No word is white space.
MASKED = " "

# So many keep a processor's arithmetic busy, and still fit its cache.
_INT8_BATCH_PIECES = 256
# The depths, as shares of all layers, that an enriched vector also draws on.
_LOWER_DEPTHS = (0.25, 0.625)
_LOWER_SCALE = 0.5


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
        config = self.transformer.config
        hidden: int = config.hidden_size
        self.parts = [hidden, hidden, SPELLING_WIDTH] if settings.enrich else [hidden]
        self.width = sum(self.parts)
        self.finder: dict[str, Tensor] | None = None
        self._is_tunable = False
        self.transformer.to(device).eval()
        layers = config.num_hidden_layers
        shares = (1, *_LOWER_DEPTHS) if settings.enrich else (1,)
        self._depths = [round(share * layers) for share in shares]
        self._int8: Int8Transformer | None = None
        is_free = settings.precision == "auto" and device.type == "cpu"
        self._has_int8 = is_free and can_run_in_int8(config)
        if not self._has_int8:
            self._cast_frozen_weights()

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
        weights = merged_weights(self.transformer)
        if not self.transformer.config.num_hidden_layers:
            # A student's table is most of its size, and was made in half precision.
            weights = {name: tensor.half() for name, tensor in weights.items()}
        return description, weights

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if not self.settings.enrich:
            return super().__reduce_ex__(protocol)
        # To give lower layers, transformers adds hooks that no worker can be sent.
        return self.from_state, (*self.to_state(), self.settings, self.device)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_int8": None}

    def make_tunable(self) -> None:
        """Let gradients reach the weights that the settings say are tuned."""
        if self._is_tunable:
            return
        self._is_tunable = True
        self._cast_frozen_weights()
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
        lengths = [len(text) for text in texts]
        window = min(self.settings.window, self.max_pieces)
        rows = window_rows(pieces, lengths, self.special, window)
        # The extra last row soaks up padding, special pieces and context.
        sums = torch.zeros(len(words) + 1, sum(self.parts[:2]), device=self.device)
        run = self._run_in_int8 if self._is_in_int8() else self._run_in_torch
        for batch, layers in run(rows):
            owners = self._pad([row.owners for row in batch], len(words))
            states = _combined(layers)
            sums.index_add_(0, owners.flatten(), states.flatten(0, 1).float())
        counts = torch.tensor([len(word) for word in pieces], device=self.device)
        means = sums[:-1] / counts[:, None]
        if not self.settings.enrich:
            return means
        return torch.cat([means, spelling_vectors(words, self.device)], dim=1)

    def _is_in_int8(self) -> bool:
        """Weights that are being tuned are rounded only to make predictions."""
        if not self._is_tunable:
            return self._has_int8
        is_mid_step = any(x.grad is not None for x in self.parameters())
        return self._has_int8 and torch.is_inference_mode_enabled() and not is_mid_step

    def _run_in_int8(self, rows: list[Row]) -> Iterator[tuple[list[Row], list[Tensor]]]:
        if self._int8 is None:
            weights = merged_weights(self.transformer)
            self._int8 = Int8Transformer(self.transformer.config, weights, self._depths)
        # The longest go first, so that all threads finish at about the same time.
        batches = _batches(rows, budget=_INT8_BATCH_PIECES, padding=0)[::-1]
        ids = [[row.ids for row in batch] for batch in batches]
        return zip(batches, self._int8(ids), strict=True)

    def _run_in_torch(
        self, rows: list[Row]
    ) -> Iterator[tuple[list[Row], list[Tensor]]]:
        self._int8 = None
        learning = self._is_tunable and torch.is_grad_enabled()
        dtype = compute_dtype(self.settings.precision, self.device, learning=learning)
        budget = batch_pieces(self.device)
        # Running one more batch costs about as much as encoding that much padding.
        for batch in _batches(rows, budget=budget, padding=budget // 16):
            ids = self._pad([row.ids for row in batch], self.special.padding)
            present = self._pad([[1] * len(row.ids) for row in batch], 0)
            with torch.autocast(self.device.type, dtype, dtype != torch.float32):
                output = self.transformer(
                    input_ids=ids,
                    attention_mask=present,
                    output_hidden_states=self.settings.enrich,
                )
            lower = [output.hidden_states[depth] for depth in self._depths[1:]]
            yield batch, [output[0], *lower]

    def _cast_frozen_weights(self) -> None:
        """They need no float32 master copy, nor a cast at every call."""
        if self.settings.tuning != "full":
            dtype = compute_dtype(self.settings.precision, self.device)
            for module in self.transformer.modules():
                if isinstance(module, nn.Linear):
                    module.to(dtype)

    def _pad(self, rows: list[list[int]], value: int) -> Tensor:
        longest = max(map(len, rows))
        padded = [row + [value] * (longest - len(row)) for row in rows]
        return torch.tensor(padded, device=self.device)


def _batches(rows: list[Row], *, budget: int, padding: int) -> list[list[Row]]:
    lengths = [len(row.ids) for row in rows]
    batches = batch_by_length(lengths, budget=budget, padding=padding)
    return [[rows[index] for index in batch] for batch in batches]


def _combined(layers: list[Tensor]) -> Tensor:
    top, *lower = layers
    if not lower:
        return top
    mixed = nn.functional.layer_norm(lower[0] + lower[1], top.shape[-1:])
    return torch.cat([top, _LOWER_SCALE * mixed], dim=2)
