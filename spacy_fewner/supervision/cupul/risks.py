"""The positive-unlabelled risks of CuPUL, each on one batch of words."""

from typing import Literal

import torch
from torch import Tensor

Risk = Literal["MPN", "MPU", "Conf-MPU", "MPN-CE", "MPU-CE", "Conf-MPU-CE"]


def risk(
    name: Risk,
    logits: Tensor,
    tags: Tensor,
    priors: Tensor,
    positive_weight: float,
    confidence: Tensor,
) -> Tensor:
    """`tags` are 0 where unmatched, and `priors` are those of the tags from 1 on.

    `confidence`, that each word is in a name, serves Conf-MPU alone.
    """
    log_p = logits.log_softmax(1)
    losses = -log_p if name.endswith("-CE") else 2 * (1 - log_p.exp()) / log_p.shape[1]
    outside = losses[:, 0]
    unmatched = tags == 0
    # (words, labels): which label each word is matched as.
    matched = tags[:, None] == torch.arange(1, len(priors) + 1, device=tags.device)
    positive = priors @ _mean(losses[:, 1:], matched)
    as_outside = priors @ _mean(outside[:, None], matched)
    if name.startswith("MPN"):
        return positive_weight * positive + (1 - priors.sum()) * _mean(
            outside, unmatched
        )
    if name.startswith("MPU"):
        negative = _mean(outside, unmatched) - as_outside
        return positive_weight * positive + negative if negative >= 0 else -negative
    is_sure = confidence > 0.5
    scaled = outside / confidence.clamp(min=0.5)
    corrected = positive + priors @ _mean(scaled[:, None], matched & is_sure[:, None])
    corrected = (corrected - as_outside).clamp(min=0)
    return positive_weight * corrected + _mean(outside, unmatched & ~is_sure)


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    """The mean over the chosen words, and zero if there is none."""
    return (values * chosen).sum(0) / chosen.sum(0).clamp(min=1)
