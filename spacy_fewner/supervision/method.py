"""The base class of a method from outside the package. See docs/adding-a-method.md."""

from collections.abc import Iterable, Sequence
from typing import Any

from torch import Tensor

from ..model.decoding import Nesting
from ..model.head import Encoded, Found, Head
from .loss import Judged


class Method(Head):
    """A head with a loss of its own. It has to define `build`, `loss` and `find`."""

    def __init__(
        self,
        parts: Sequence[int],
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
        **settings: Any,
    ) -> None:
        super().__init__(parts, labels, max_width, ruled_out)
        self.build(**settings)

    def build(self, *arguments: Any, **settings: Any) -> None:
        """Make the layers. The keyword arguments are the method's settings."""
        raise NotImplementedError

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        """The loss summed over a batch, whose candidates are `judged`."""
        raise NotImplementedError


def likeliest(probabilities: Tensor, thresholds: Tensor) -> Found:
    """The candidates whose likeliest class is a label, from (n, 1 + labels)."""
    scores, classes = probabilities.max(dim=1)
    rows = ((classes > 0) & (scores >= thresholds[classes - 1])).nonzero().squeeze(1)
    shares = scores[rows] / probabilities[rows, 1:].sum(dim=1)
    return Found(rows, classes[rows] - 1, scores[rows], shares)
