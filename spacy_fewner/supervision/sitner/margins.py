"""Each class's decision margin, and the contrastive loss that is built on it."""

import torch
from torch import Tensor
from torch.nn import functional

from ...model.sitner_head import TEMPERATURE

# The paper learns alpha, but it enters only as alpha(1 - alpha), which would go to 0.
_ALPHA = 0.5


def class_means(vectors: Tensor, classes: Tensor, count: int) -> Tensor:
    """(count, width): unit prototypes, and zeros for a class with no member."""
    return functional.normalize(_sums(vectors, classes, count), dim=1)


def decision_margins(vectors: Tensor, classes: Tensor, count: int) -> Tensor:
    """(count,): the lowest cosine between a member and the mean of the others.

    A class with a single member borrows the mean margin of those that have more. If
    none has, its margin is the cosine of the nearest other prototype.
    """
    others = _sums(vectors, classes, count)[classes] - vectors
    cosines = functional.cosine_similarity(vectors, others)
    margins = vectors.new_ones(count).scatter_reduce(0, classes, cosines, "amin")
    has_several = torch.bincount(classes, minlength=count) > 1
    if has_several.any():
        return margins.where(has_several, margins[has_several].mean())
    prototypes = class_means(vectors, classes, count)
    return (prototypes @ prototypes.T).fill_diagonal_(0).amax(dim=1)


def margin_loss(cosines: Tensor, classes: Tensor, margins: Tensor) -> Tensor:
    """(n,): pull a span to its prototype while it lies within another's margin."""
    own = cosines.gather(1, classes[:, None]).squeeze(1)
    outside = ((margins[classes] - own) / TEMPERATURE).sigmoid()
    pull = _ALPHA * (-own / TEMPERATURE).exp() * outside
    depth = cosines - margins
    pushes = (cosines / TEMPERATURE).exp() * (depth / TEMPERATURE).sigmoid()
    pushes = (pushes * depth.clamp(min=0)).scatter(1, classes[:, None], 0)
    return (pull * (1 - _ALPHA) * pushes.sum(dim=1)).log1p()


def _sums(vectors: Tensor, classes: Tensor, count: int) -> Tensor:
    return vectors.new_zeros(count, vectors.shape[1]).index_add(0, classes, vectors)
