"""Choose the number format and batch size that suit the device, for work in torch."""

from typing import Literal

import torch

Precision = Literal["auto", "float32", "bfloat16"]

_CPU_BATCH_PIECES = 1024
# An encoder of BERT's size needs under a quarter of this for each piece it reads.
_GPU_BYTES_A_PIECE = 2**18
_MAX_GPU_BATCH_PIECES = 2**16


def compute_dtype(
    precision: Precision, device: torch.device, *, learning: bool = True
) -> torch.dtype:
    """Resolve `auto` to bfloat16 only where it is native: emulation is far slower.

    Other GPUs have float16, in which small gradients would vanish.
    """
    if precision != "auto":
        return torch.bfloat16 if precision == "bfloat16" else torch.float32
    if _has_native_bfloat16(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" and not learning else torch.float32


def batch_pieces(device: torch.device) -> int:
    """How many wordpieces to encode at once."""
    if device.type != "cuda":
        return _CPU_BATCH_PIECES
    memory: int = torch.cuda.get_device_properties(device).total_memory
    return min(memory // _GPU_BYTES_A_PIECE, _MAX_GPU_BATCH_PIECES)


def _has_native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
