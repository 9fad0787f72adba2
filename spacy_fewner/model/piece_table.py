"""A student's encoder: a narrow table of wordpiece vectors, with no layer above it."""

from pathlib import Path

import torch
from torch import Tensor

from .encoder import WordEncoder
from .huggingface import save_table

_WIDTH = 128
# At two bytes each, a larger vocabulary's table is narrowed to this many numbers.
_MAX_NUMBERS = 16_000_000


@torch.no_grad()
def save_piece_table(encoder: WordEncoder, folder: Path) -> None:
    """Save the principal components of the encoder's own table, as an encoder.

    They tell the student what a word is like even if its texts do not hold that word.
    """
    table = encoder.transformer.get_input_embeddings().weight.float().cpu()
    width = min(_WIDTH, _MAX_NUMBERS // len(table))
    narrow = _principal_components(table, width).half().float()
    save_table(narrow, encoder.tokenizer, encoder.special, folder)


def _principal_components(table: Tensor, width: int) -> Tensor:
    centred = table - table.mean(dim=0)
    _, directions = torch.linalg.eigh(centred.T @ centred)
    components: Tensor = centred @ directions[:, -width:]
    return components / components.std()
