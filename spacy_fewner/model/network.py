"""All the weights of a span model, and their form on disk."""

from typing import Any, Self, cast

import torch
from torch import Tensor, nn

from .encoder import EncoderSettings, WordEncoder
from .head import SpanHead

_ENCODER = "encoder."


class SpanNetwork(nn.Module):
    """Span heads, over an encoder unless another component supplies the vectors.

    The first head has the labels of the original training. Labels that are added
    later bring a head of their own.
    """

    def __init__(self, encoder: WordEncoder | None) -> None:
        super().__init__()
        self.encoder = encoder
        self._heads = nn.ModuleList()

    @property
    def heads(self) -> list[SpanHead]:
        return cast(list[SpanHead], list(self._heads))

    def add_head(self, head: SpanHead) -> None:
        self._heads.append(head)

    def to_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """JSON data and plain tensors, so that loading unpickles nothing."""
        description: dict[str, Any] = {
            "heads": [
                {"width": len(h.centre), "labels": h.labels, "max_width": h.max_width}
                for h in self.heads
            ]
        }
        tensors = dict(self._heads.state_dict())
        if self.encoder is not None:
            description["encoder"], weights = self.encoder.to_state()
            tensors |= {_ENCODER + name: tensor for name, tensor in weights.items()}
        return description, {n: t.cpu().contiguous() for n, t in tensors.items()}

    @classmethod
    def from_state(
        cls,
        description: dict[str, Any],
        tensors: dict[str, Tensor],
        settings: EncoderSettings | None,
        device: torch.device,
    ) -> Self:
        weights = {
            name.removeprefix(_ENCODER): tensors.pop(name)
            for name in list(tensors)
            if name.startswith(_ENCODER)
        }
        network = cls(None)
        if settings:
            network.encoder = WordEncoder.from_state(
                description["encoder"], weights, settings, device
            )
        for head in description["heads"]:
            network.add_head(SpanHead(**head).to(device))
        network._heads.load_state_dict(tensors)
        return network
