"""MProto."""

import torch
from torch import Tensor
from torch.nn import functional

from spacy_fewner.model.head import Encoded, unit

from .tagging import TaggingRival, WordNetwork

_SIZE = 64
_A_CLASS = 3
_MOMENTUM = 0.9
_COMPACTNESS = 0.05
_ITERATIONS = 30


class MProto(TaggingRival):
    """Wu et al. (2023), "MProto: Multi-Prototype Network with Denoised Optimal
    Transport for Distantly Supervised Named Entity Recognition".

    Each class has three prototypes, which follow their words as moving averages.
    Optimal transport spreads a label's words evenly over its prototypes. It spreads
    unmatched words over all, `outside_mass` of them to O, and the rest are ignored.

    Departures: cosines are scaled in the cross-entropy. Transport is smoother than
    the paper's 0.001, so that 30 iterations converge.
    """

    prototypes: Tensor

    def build(
        self,
        *,
        outside_mass: float = 0.95,
        scale: float = 10.0,
        smoothing: float = 0.05,
    ) -> None:
        self.outside_mass, self.scale, self.smoothing = outside_mass, scale, smoothing
        self.network = WordNetwork(self.width, _SIZE)
        prototypes = unit(torch.randn(self.n_classes * _A_CLASS, _SIZE))
        self.register_buffer("prototypes", prototypes)

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        words = unit(self.network(batch, noisy=True))
        cosines = words @ self.prototypes.T
        assigned = self.assign(cosines.detach(), tags)
        kept = assigned // _A_CLASS == tags
        words, cosines, assigned = words[kept], cosines[kept], assigned[kept]
        sums = torch.zeros_like(self.prototypes).index_add(0, assigned, words.detach())
        self.prototypes = unit(self.prototypes.lerp(unit(sums), 1 - _MOMENTUM))
        spread = (1 - cosines.gather(1, assigned[:, None])).square()
        loss = functional.cross_entropy(self.scale * cosines, assigned, reduction="sum")
        return (loss + _COMPACTNESS * torch.sum(spread)) / len(tags)

    def assign(self, cosines: Tensor, tags: Tensor) -> Tensor:
        """Each word's prototype. Those of class c are 3c to 3c + 2."""
        assigned = torch.zeros_like(tags)
        classes = torch.arange(cosines.shape[1], device=tags.device) // _A_CLASS
        elsewhere = (1 - self.outside_mass) / len(self.labels)
        for tag in tags.unique().tolist():
            masses = torch.where(classes == 0, self.outside_mass, elsewhere)
            masses = (classes == tag).float() if tag else masses
            plan = transport(1 - cosines[tags == tag], masses, self.smoothing)
            assigned[tags == tag] = plan.argmax(1)
        return assigned

    def tag_logits(self, batch: Encoded) -> Tensor:
        cosines = unit(self.network(batch)) @ self.prototypes.T
        return self.scale * cosines.view(len(cosines), -1, _A_CLASS).amax(dim=2)


def transport(costs: Tensor, masses: Tensor, smoothing: float) -> Tensor:
    """Sinkhorn's plan: rows sum to 1, and columns in proportion to `masses`."""
    plan = (-costs.double() / smoothing).softmax(1)
    for _ in range(_ITERATIONS):
        plan = plan * masses / plan.sum(dim=0).clamp(min=1e-300)
        plan = plan / plan.sum(dim=1, keepdim=True)
    return plan
