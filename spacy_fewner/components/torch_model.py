"""A Thinc model around torch weights, for spaCy to update and save."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, Self

import safetensors.torch
import srsly
import torch
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from thinc.util import get_torch_default_device

from ..errors import InputError
from ..formats.checksums import check_manifest, write_manifest
from ..formats.files import replacing
from ..formats.tensors import save_tensors
from ..formats.versions import FORMAT_VERSION, check_version, reading_saved
from ..model.encoder import WordEncoder
from ..model.settings import EncoderSettings
from ..supervision.vectors import VectorStore

_FILES = ("network.json", "network.safetensors", "layers.msgpack")


class TorchModel(Model[Any, Any]):
    """Unlike Thinc's own wrapper, it saves no pickle.

    `settings` are those of its Hugging Face encoder, if it has one. `head_rate` is
    the learning rate of all other weights, as a multiple of the optimizer's.
    """

    network: Any

    def __init__(
        self,
        name: str,
        settings: EncoderSettings | None,
        *,
        head_rate: float,
        tok2vec: Model[Any, Any] | None = None,
    ) -> None:
        super().__init__(
            name,
            _no_forward,
            layers=[tok2vec] if tok2vec else [],
            refs={"tok2vec": tok2vec} if tok2vec else {},
        )
        self.settings = settings
        self.head_rate = head_rate
        self.store = VectorStore(settings) if settings else None
        self.is_frozen = settings is not None and settings.tuning == "frozen"
        self._process = os.getpid()

    def untuned_vectors(
        self, texts: Sequence[Sequence[str]], cache: str | None
    ) -> list[torch.Tensor]:
        """Each text's vectors. A frozen encoder never has to compute them again."""
        assert self.store is not None
        encoder = self.network.encoder if self.network and self.is_frozen else None
        return self.store.fill(texts, get_torch_default_device(), cache, encoder)

    def _word_vectors(
        self,
        encoder: WordEncoder,
        texts: Sequence[Sequence[str]],
        *,
        mask: bool = False,
    ) -> torch.Tensor:
        known = self.store.known if self.store and self.is_frozen else {}
        keys = [tuple(words) for words in texts]
        if all(key in known for key in keys):
            return torch.cat([known[key] for key in keys]).to(
                encoder.device, torch.float32
            )
        vectors: torch.Tensor = encoder(texts, mask=mask)
        return vectors

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        for name, parameter in self.network.named_parameters():
            if parameter.grad is not None:
                weights, _ = optimizer(
                    (self.id, name),
                    torch2xp(parameter.data),  # type: ignore[arg-type]
                    torch2xp(parameter.grad),  # type: ignore[arg-type]
                    lr_scale=1.0 if name.startswith("encoder.") else self.head_rate,
                )
                parameter.data = xp2torch(weights, device=parameter.device)
                parameter.grad = None

    def to_bytes(self) -> bytes:
        description, tensors = self._state()
        parts = [description, safetensors.torch.save(tensors), super().to_bytes()]
        return bytes(srsly.msgpack_dumps(parts))

    def from_bytes(self, bytes_data: bytes) -> Self:
        description, tensors, layers = srsly.msgpack_loads(bytes_data)
        return self._restore(description, safetensors.torch.load(tensors), layers)

    def to_disk(self, path: Path | str) -> None:
        folder = Path(path)
        folder.mkdir(exist_ok=True)
        description, tensors = self._state()
        (folder / "network.json").write_text(description, "utf-8")
        (folder / "layers.msgpack").write_bytes(super().to_bytes())
        # Loaded weights are mapped from this file, so it is replaced, not rewritten.
        with replacing(folder / "network.safetensors") as draft:
            save_tensors(tensors, draft)
        write_manifest(folder, _FILES)

    def from_disk(self, path: Path | str) -> Self:
        folder = Path(path)
        with reading_saved(folder):
            check_manifest(folder, _FILES)
            return self._restore(
                (folder / "network.json").read_text("utf-8"),
                safetensors.torch.load_file(folder / "network.safetensors"),
                (folder / "layers.msgpack").read_bytes(),
            )

    @property
    def _is_enriched(self) -> bool:
        return self.settings is not None and self.settings.enrich

    def _state(self) -> tuple[str, dict[str, torch.Tensor]]:
        description, tensors = self._network_state()
        tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        about = {"format": FORMAT_VERSION, "enrich": self._is_enriched}
        return json.dumps(about | description), tensors

    def _restore(
        self, description_json: str, tensors: dict[str, torch.Tensor], layers: bytes
    ) -> Self:
        description = json.loads(description_json)
        check_version(description["format"])
        if tensors and description["enrich"] != self._is_enriched:
            raise InputError(
                "The model was trained with another value of 'enrich' than its config "
                "has now. Change it back: that setting takes a new training."
            )
        self._load_network(description, tensors)
        super().from_bytes(layers)
        return self

    def _network_state(self) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
        return self.network.to_state() if self.network else ({}, {})

    def _load_network(
        self, description: dict[str, Any], tensors: dict[str, torch.Tensor]
    ) -> None:
        raise NotImplementedError

    def _limit_threads_if_forked(self) -> None:
        # In a worker of `n_process`, a thread pool that was forked would deadlock.
        if os.getpid() != self._process:
            torch.set_num_threads(1)


def _no_forward(model: Model[Any, Any], docs: Any, is_train: bool) -> NoReturn:
    raise TypeError(
        "A span model scores its candidates in chunks and has no single output. "
        "Call the component's predict or update."
    )
