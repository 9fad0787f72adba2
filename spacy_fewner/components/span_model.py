"""The Thinc model: a torch span network, over its own encoder or over a tok2vec."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, Self

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, set_dropout_rate, torch2xp, xp2torch
from thinc.util import get_torch_default_device

from ..errors import InputError
from ..formats.files import replacing
from ..model.encoder import EncoderSettings, WordEncoder
from ..model.network import SpanNetwork
from ..model.passages import Encode, Group
from .doc_words import word_tokens

FORMAT_VERSION = 1


class SpanModel(Model[Any, Any]):
    """Holds the weights, for spaCy to update, link to listeners and save.

    `head_rate` is the heads' learning rate as a multiple of the optimizer's.
    """

    def __init__(
        self, source: EncoderSettings | Model[Any, Any], *, head_rate: float
    ) -> None:
        self.settings = source if isinstance(source, EncoderSettings) else None
        tok2vec = source if isinstance(source, Model) else None
        super().__init__(
            "span_model",
            _no_forward,
            layers=[tok2vec] if tok2vec else [],
            refs={"tok2vec": tok2vec} if tok2vec else {},
        )
        self.head_rate = head_rate
        self._process = os.getpid()
        self.network = SpanNetwork(None)

    def start(self, docs: list[Doc]) -> None:
        """Forget all training, and load the pretrained encoder if there is one."""
        device = get_torch_default_device()
        self.network = SpanNetwork(None)
        if self.settings:
            self.network.encoder = WordEncoder.from_pretrained(self.settings, device)
        for layer in self.layers:
            layer.initialize(X=docs)

    @contextmanager
    def encoding(
        self, docs: Sequence[Doc], *, is_train: bool = False, dropout: float = 0.0
    ) -> Iterator[Encode]:
        """Give vectors for passages of `docs`. On leaving, a tok2vec gets gradients."""
        if os.getpid() != self._process:
            # In a worker of `n_process`, a thread pool that was forked would deadlock.
            torch.set_num_threads(1)
        if (encoder := self.network.encoder) is not None:
            if is_train:
                encoder.make_tunable()
            yield lambda group: encoder(
                [p.words for p in group.passages], mask=is_train
            )
            return
        if is_train:
            set_dropout_rate(self, dropout)
        arrays, backprop = self.layers[0](list(docs), is_train)
        tensors = [xp2torch(array, requires_grad=is_train) for array in arrays]
        rows = [[token.i for token in word_tokens(doc)] for doc in docs]

        def encode(group: Group) -> torch.Tensor:
            return torch.cat(
                [
                    tensors[p.text][rows[p.text][p.window.start : p.window.end]]
                    for p in group.passages
                ]
            )

        yield encode
        if is_train:
            # A shared encoder learns only once its last listener has called back.
            gradients = (
                torch.zeros_like(t) if t.grad is None else t.grad for t in tensors
            )
            backprop([torch2xp(gradient, ops=self.ops) for gradient in gradients])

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
            try:
                safetensors.torch.save_file(tensors, draft)
            except safetensors.SafetensorError as error:
                raise OSError(f"Cannot save the weights: {error}") from error
            # safetensors would leave the file readable by its owner alone.
            draft.chmod((folder / "network.json").stat().st_mode)

    def from_disk(self, path: Path | str) -> Self:
        folder = Path(path)
        try:
            return self._restore(
                (folder / "network.json").read_text("utf-8"),
                safetensors.torch.load_file(folder / "network.safetensors"),
                (folder / "layers.msgpack").read_bytes(),
            )
        except InputError:
            raise
        except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
            raise InputError(
                f"{folder}: the saved model is damaged or incomplete ({error}). "
                "Copy or train it again."
            ) from error

    def _state(self) -> tuple[str, dict[str, torch.Tensor]]:
        description, tensors = self.network.to_state()
        return json.dumps({"format": FORMAT_VERSION, **description}), tensors

    def _restore(
        self, description_json: str, tensors: dict[str, torch.Tensor], layers: bytes
    ) -> Self:
        description = json.loads(description_json)
        if description["format"] > FORMAT_VERSION:
            raise InputError(
                f"The model is saved in format {description['format']}, and this "
                f"release reads up to {FORMAT_VERSION}. Upgrade spacy_fewner."
            )
        settings = self.settings if description["heads"] else None
        device = get_torch_default_device()
        self.network = SpanNetwork.from_state(description, tensors, settings, device)
        super().from_bytes(layers)
        return self


def _no_forward(model: Model[Any, Any], docs: Any, is_train: bool) -> NoReturn:
    raise TypeError(
        "A span model scores its candidates in chunks and has no single output. "
        "Call the component's predict or update."
    )
