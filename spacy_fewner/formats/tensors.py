"""Write tensors as safetensors, which holds no code."""

from pathlib import Path

import safetensors.torch
from torch import Tensor


def save_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    path.touch()
    usual = path.stat().st_mode
    plain = {name: x.detach().cpu().contiguous() for name, x in tensors.items()}
    try:
        safetensors.torch.save_file(plain, path)
    except safetensors.SafetensorError as error:
        raise OSError(f"Cannot save the weights: {error}") from error
    # safetensors would leave the file readable by its owner alone.
    path.chmod(usual)
