"""GELU, for tensors whose shape differs from call to call."""

import math

from torch import Tensor
from torch.nn import functional


def gelu(inputs: Tensor) -> Tensor:
    if inputs.requires_grad:
        return functional.gelu(inputs)
    # Torch's own keeps a kernel for each shape that it meets. Over an archive, those
    # scatter the heap, which then grows by 300 MB for each million words.
    return (inputs * math.sqrt(0.5)).erf_().add_(1).mul_(inputs).mul_(0.5)
