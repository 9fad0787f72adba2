"""What a stage of training has done so far, kept for the run that follows a kill."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy
import safetensors.torch
import torch
from torch import Tensor

from ..formats.files import replacing
from ..formats.tensors import save_tensors

# JSON data, and tensors by name.
State = tuple[Any, dict[str, Tensor]]

# Stages run inside spaCy's `initialize`, which passes on only what a config holds.
_RUN: ContextVar[tuple[Path, Counter[str]] | None] = ContextVar("run", default=None)


@contextmanager
def checkpoints_in(folder: Path) -> Iterator[None]:
    """Let stages use `folder`, which must be for these very inputs and settings."""
    token = _RUN.set((folder, Counter()))
    try:
        yield
    finally:
        _RUN.reset(token)


class Checkpoint:
    """The next stage of this name. Outside `checkpoints_in`, it has no `path`.

    The random generators are saved and loaded with it, so that what follows is drawn
    as in an unbroken run.
    """

    def __init__(self, name: str) -> None:
        self.path = None
        if run := _RUN.get():
            folder, counts = run
            counts[name] += 1
            self.path = folder / f"{name}-{counts[name]}.safetensors"

    def peek(self) -> Any:
        """The saved data, or None. A damaged file only costs its stage."""
        if not (self.path and self.path.exists()):
            return None
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                return json.loads(_text(file.get_tensor("data")))
        except (safetensors.SafetensorError, ValueError):
            return None

    def load(self) -> dict[str, Tensor]:
        assert self.path
        tensors = safetensors.torch.load(self.path.read_bytes())
        (version, words, gaussian), array = json.loads(_text(tensors.pop("random")))
        random.setstate((version, tuple(words), gaussian))
        numpy.random.set_state(tuple(array))
        torch.set_rng_state(tensors.pop("generator"))
        del tensors["data"]
        return tensors

    def save(self, data: Any, tensors: dict[str, Tensor]) -> None:
        if self.path is None:
            return
        own = {
            "data": _tensor(data),
            "random": _tensor([random.getstate(), numpy.random.get_state()]),
            "generator": torch.get_rng_state(),
        }
        with replacing(self.path) as draft:
            save_tensors(tensors | own, draft)


def once(name: str, compute: Callable[[], State]) -> State:
    """The result of a whole stage, from an earlier run if that got so far."""
    checkpoint = Checkpoint(name)
    if (data := checkpoint.peek()) is not None:
        return data[0], checkpoint.load()
    data, tensors = compute()
    checkpoint.save([data], tensors)
    return data, tensors


def _tensor(data: Any) -> Tensor:
    """A file's own metadata would do, but that has a limit of size."""
    text = json.dumps(data, default=lambda array: array.tolist())
    return torch.frombuffer(bytearray(text.encode()), dtype=torch.uint8)


def _text(tensor: Tensor) -> bytes:
    return tensor.numpy().tobytes()
