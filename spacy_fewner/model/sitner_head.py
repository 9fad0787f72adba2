"""SiTNER's classifier: a span goes to the nearest prototype, one of which is O."""

from collections.abc import Hashable, Iterable, Sequence

import torch
from torch import Tensor

from .decoding import Nesting
from .head import CHUNK, Encoded, Found, PrototypeHead, unit

# The paper's 10 would leave cosines almost flat, so it is read as a scale.
TEMPERATURE = 0.1

# A gentler gate than the finder's own lets a missed entity still be learnt.
_GATE_SLOPE = 0.5
# Below this, a span lies so near to O that no other prototype can be nearer.
_CLOSED_GATE = 0.1


class SitnerHead(PrototypeHead):
    """Class 0 is O. `members` holds the latest training vectors of each class."""

    prototypes: Tensor
    margins: Tensor

    def __init__(
        self,
        parts: Sequence[int],
        labels: Sequence[str],
        max_width: int,
        ruled_out: Iterable[Nesting] = (),
        *,
        margin_weight: float,
    ) -> None:
        super().__init__(parts, labels, max_width, ruled_out)
        self.margin_weight = margin_weight
        self.register_buffer(
            "prototypes", torch.eye(1 + len(labels), 1 + 2 * sum(parts))
        )
        self.register_buffer("margins", torch.zeros(1 + len(labels)))
        self.members: list[dict[Hashable, Tensor]] = [{} for _ in self.margins]

    def start_prototypes(self, directions: Tensor, counts: Tensor) -> None:
        is_known = directions.any(dim=1)
        self.prototypes[1:][is_known] = unit(directions[is_known])

    def span_vectors(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """The vectors of spans that are known to be entities."""
        return self._join(vectors, spans, vectors.new_ones(len(spans), 1))

    def candidate_vectors(self, vectors: Tensor, spans: Tensor) -> Tensor:
        return self._join(vectors, spans, self._gates(vectors, spans))

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        _, vectors, spans = candidates
        gates = self._gates(vectors, spans)
        rows = (gates[:, 0] > _CLOSED_GATE).nonzero().squeeze(1)
        joined = (self._join(vectors, spans[x], gates[x]) for x in rows.split(CHUNK))
        logits = torch.cat([own @ self.prototypes.T for own in joined]) / TEMPERATURE
        scores, classes = logits.softmax(1).max(1)
        shares = logits[:, 1:].softmax(1).amax(1)
        passed = (classes > 0) & (scores >= thresholds[classes - 1])
        return Found(rows[passed], classes[passed] - 1, scores[passed], shares[passed])

    def _gates(self, vectors: Tensor, spans: Tensor) -> Tensor:
        return (_GATE_SLOPE * self.entity_logits(vectors, spans)).sigmoid()[:, None]

    def _join(self, vectors: Tensor, spans: Tensor, gates: Tensor) -> Tensor:
        """The paper's f([h_p; h_q]), which it leaves open.

        The source-trained finder turns non-entities towards one axis, where a single
        prototype can stand for them all.
        """
        edges = spans[:, 0], spans[:, 1] - 1
        ends = torch.cat([vectors.index_select(0, x) - self.centre for x in edges], 1)
        return unit(torch.cat([1 - gates, gates * unit(ends)], dim=1))
