"""What source training leaves behind: adapters and a label-free head, in one file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import safetensors.torch
import torch
from torch import Tensor, nn

from ..formats.files import replacing
from ..formats.versions import FORMAT_VERSION, check_version, reading_saved

_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"
_HEAD = "head."


@dataclass(frozen=True)
class SourceWeights:
    """They fit the lowest `layers` layers of the encoder that is named."""

    encoder: str
    layers: int
    adapters: dict[str, Tensor]
    head: dict[str, Tensor]

    def save(self, path: Path) -> None:
        tensors = self.adapters | {_HEAD + name: t for name, t in self.head.items()}
        halved = {name: t.detach().half().cpu() for name, t in tensors.items()}
        about = {
            "format": FORMAT_VERSION,
            "encoder": self.encoder,
            "layers": self.layers,
        }
        with replacing(path) as draft:
            draft.write_bytes(
                safetensors.torch.save(halved, {"about": json.dumps(about)})
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading_saved(path), safetensors.safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["about"])
            check_version(about["format"])
            names = file.keys()
            adapters = {name: file.get_tensor(name).float() for name in names}
            head = {
                name.removeprefix(_HEAD): adapters.pop(name)
                for name in names
                if name.startswith(_HEAD)
            }
            return cls(about["encoder"], about["layers"], adapters, head)

    @torch.no_grad()
    def merge_into(self, transformer: nn.Module) -> None:
        for name, down in self.adapters.items():
            if name.endswith(_DOWN):
                module = name.removesuffix(_DOWN)
                weight = transformer.get_parameter(f"{module}.weight")
                weight += (self.adapters[module + _UP] @ down).to(weight.device)
