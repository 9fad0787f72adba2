"""What source training leaves behind: adapters and a label-free head, in one file."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import safetensors.torch
import torch
from torch import Tensor, nn

from ..errors import InputError
from ..formats.files import replacing
from ..formats.versions import FORMAT_VERSION, check_version, reading_saved

BUILT_IN = "built-in"

_BUILT_IN_FILE = Path(__file__).parent.parent / "weights" / "source.safetensors"
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"
_HEAD = "head."


@dataclass(frozen=True)
class SourceWeights:
    """They fit only the transformer whose `fingerprint` is `encoder`."""

    encoder: str
    adapters: dict[str, Tensor]
    finder: dict[str, Tensor]

    @classmethod
    def of(cls, transformer: nn.Module, finder: dict[str, Tensor], keep: float) -> Self:
        """Take a transformer's adapters, scaled to `keep` of their effect."""
        adapters = {
            name: tensor * keep if name.endswith(_UP) else tensor
            for name, tensor in transformer.state_dict().items()
            if name.endswith((_DOWN, _UP))
        }
        return cls(fingerprint(transformer), adapters, finder)

    def save(self, path: Path) -> None:
        tensors = self.adapters | {_HEAD + name: t for name, t in self.finder.items()}
        halved = {name: t.detach().half().cpu() for name, t in tensors.items()}
        about = json.dumps({"format": FORMAT_VERSION, "encoder": self.encoder})
        with replacing(path) as draft:
            draft.write_bytes(safetensors.torch.save(halved, {"about": about}))

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading_saved(path), safetensors.safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["about"])
            check_version(about["format"])
            names = file.keys()
            adapters = {name: file.get_tensor(name).float() for name in names}
            finder = {
                name.removeprefix(_HEAD): adapters.pop(name)
                for name in names
                if name.startswith(_HEAD)
            }
            return cls(about["encoder"], adapters, finder)

    @torch.no_grad()
    def merge_into(self, transformer: nn.Module) -> None:
        for name, down in self.adapters.items():
            if name.endswith(_DOWN):
                module = name.removesuffix(_DOWN)
                weight = transformer.get_parameter(f"{module}.weight")
                weight.add_((self.adapters[module + _UP] @ down).to(weight.device))


def source_file(source: str) -> Path:
    path = _BUILT_IN_FILE if source == BUILT_IN else Path(source)
    if not path.is_file():
        raise InputError(
            f"{path}: no such file of source weights. Give the file that "
            f"`fewner pretrain` wrote, or '{BUILT_IN}'."
        )
    return path


def source_for(transformer: nn.Module, source: str | None) -> SourceWeights | None:
    """The weights that `source` names, or none if the built-in ones do not fit."""
    if source is None:
        return None
    weights = SourceWeights.load(source_file(source))
    if weights.encoder == fingerprint(transformer):
        return weights
    if source == BUILT_IN:
        return None
    raise InputError(
        f"{source} was trained on another encoder, or at another depth. Give the "
        "same --encoder as to `fewner pretrain`."
    )


def fingerprint(transformer: nn.Module) -> str:
    """Tells an encoder by its weights, whatever folder or name it was loaded from."""
    digest = hashlib.sha256()
    # Unlike the linear layers, these are neither adapted nor kept in another format.
    for module in transformer.modules():
        if type(module).__name__.endswith("Norm"):
            for parameter in module.parameters():
                digest.update(parameter.detach().float().cpu().numpy().tobytes())
    return digest.hexdigest()
