"""All the weights of a span model, and their form on disk."""

from collections.abc import Callable
from typing import Any, Self, cast

import torch
from torch import Tensor, nn

from ..errors import InputError
from .encoder import WordEncoder
from .head import Head, SpanHead
from .reader import Reader
from .settings import EncoderSettings

_ENCODER = "encoder."


class SpanNetwork(nn.Module):
    """Span heads, over an encoder unless another component supplies the vectors.

    The first head has the labels of the original training. Labels that are added
    later bring a head of their own.
    """

    def __init__(self, encoder: WordEncoder | None) -> None:
        super().__init__()
        self.encoder = encoder
        self.reader: Reader | None = None
        self._heads = nn.ModuleList()

    @property
    def heads(self) -> list[Head]:
        return cast(list[Head], list(self._heads))

    def add_head(self, head: Head) -> None:
        self._heads.append(head)

    def to_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """JSON data and plain tensors, so that loading unpickles nothing."""
        description: dict[str, Any] = {"heads": [h.describe() for h in self.heads]}
        tensors = dict(self._own().state_dict())
        if self.reader is not None:
            description["reader"] = self.reader.project.out_features
        if self.encoder is not None:
            description["encoder"], weights = self.encoder.to_state()
            tensors |= {_ENCODER + name: tensor for name, tensor in weights.items()}
        return description, tensors

    @classmethod
    def from_state(
        cls,
        description: dict[str, Any],
        tensors: dict[str, Tensor],
        settings: EncoderSettings | None,
        device: torch.device,
        make_head: Callable[..., Head] = SpanHead,
    ) -> Self:
        """The config's `make_head` builds the first head: the state names no code."""
        weights, own = split_state(tensors)
        network = cls(None)
        if settings:
            network.encoder = WordEncoder.from_state(
                description["encoder"], weights, settings, device
            )
            if width := description.get("reader"):
                network.reader = Reader(network.encoder.width, width).to(device)
        for head in description["heads"]:
            make = SpanHead if network.heads else make_head
            network.add_head(make(**head).to(device))
        try:
            network._own().load_state_dict(own)
        except RuntimeError as error:
            raise InputError(
                "The saved weights do not fit the head that the config names. Load "
                "the model with the head and settings that it was trained with."
            ) from error
        return network

    def _own(self) -> nn.Module:
        reader = {} if self.reader is None else {"reader": self.reader}
        return nn.ModuleDict({"heads": self._heads, **reader})


def split_state(
    tensors: dict[str, Tensor],
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The encoder's tensors, by their names within it, and the others."""
    own = {n: t for n, t in tensors.items() if not n.startswith(_ENCODER)}
    return {
        n.removeprefix(_ENCODER): t for n, t in tensors.items() if n not in own
    }, own
