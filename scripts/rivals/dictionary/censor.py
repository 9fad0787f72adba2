"""CENSOR."""

import torch
from torch import Tensor
from torch.nn import functional

from spacy_fewner.model.head import Encoded

from .scdl import Lesson, Pair, Scdl

_DROPOUT_PASSES = 8


class Censor(Scdl):
    """Si et al. (2024), "Improving the Robustness of Distantly-Supervised Named Entity
    Recognition via Uncertainty-Aware Teacher Learning and Student-Student
    Collaborative Learning".

    SCDL with two more rules. A label is dropped if its probability varies too much
    under the teacher's dropout. Each student passes the labels on which its own loss
    is lowest to the other.

    Departures: those of SCDL.
    """

    def build(
        self,
        *,
        steps: int,
        warm_up: float = 0.5,
        period: float = 0.25,
        momentum: float = 0.98,
        confidence: float = 0.9,
        max_variance: float = 0.01,
        passed_share: float = 0.3,
    ) -> None:
        super().build(
            steps=steps,
            warm_up=warm_up,
            period=period,
            momentum=momentum,
            confidence=confidence,
        )
        self.max_variance, self.passed_share = max_variance, passed_share

    def lesson(self, pair: Pair, batch: Encoded, tags: Tensor) -> Lesson:
        own = super().lesson(pair, batch, tags)
        passes = [pair.teacher(batch, noisy=True) for _ in range(_DROPOUT_PASSES)]
        is_steady = uncertainty(torch.stack(passes), tags) <= self.max_variance
        return own._replace(chosen=own.chosen & is_steady)

    def lessons(self, batch: Encoded, tags: Tensor) -> tuple[Lesson, Lesson]:
        first, second = super().lessons(batch, tags)
        share = self.passed_share
        return pass_on(second, first, share), pass_on(first, second, share)


def uncertainty(passes: Tensor, tags: Tensor) -> Tensor:
    """The variance of each tag's probability, from logits: (passes, words, tags)."""
    return passes.softmax(2)[:, torch.arange(len(tags)), tags].var(dim=0, correction=0)


def pass_on(giver: Lesson, taker: Lesson, share: float) -> Lesson:
    """The taker's lesson, with that share of the giver's labels that it fits best."""
    losses = functional.cross_entropy(giver.logits, giver.targets, reduction="none")
    order = losses.masked_fill(~giver.chosen, torch.inf).argsort()
    passed = torch.zeros_like(giver.chosen)
    passed[order[: round(share * int(giver.chosen.sum()))]] = True
    targets = giver.targets.where(passed[:, None], taker.targets)
    return Lesson(taker.logits, targets, taker.chosen | passed)
