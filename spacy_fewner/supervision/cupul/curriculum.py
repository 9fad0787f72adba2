"""How hard each word is, going by the voters, and when it is admitted."""

from itertools import combinations

import torch
from torch import Tensor


def difficulty(votes: Tensor) -> Tensor:
    """The mean symmetric divergence in `votes`: (voters, words, tags) of log p."""
    divergences = [
        ((a.exp() - b.exp()) * (a - b)).mean(dim=1) for a, b in combinations(votes, 2)
    ]
    return torch.stack(divergences).mean(dim=0)


def confidence(votes: Tensor) -> Tensor:
    """The voters' mean probability that each word is in a name."""
    return 1 - votes[:, :, 0].exp().mean(dim=0)


def admitted(difficulties: Tensor, stage: int, stages: int) -> Tensor:
    """The easiest words, for a stage from 1 to `stages`. The last admits them all."""
    share = (2**stages - 2 ** (stages - stage)) / (2**stages - 1)
    ranks = difficulties.argsort(stable=True).argsort()
    return torch.as_tensor(ranks < round(share * len(ranks)))
