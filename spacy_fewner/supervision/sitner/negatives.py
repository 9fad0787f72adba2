"""Choose the non-entities that SiTNER's classifier learns from."""

import torch
from torch import Tensor

# An adjacent span has both of its edges within this many words of an entity's.
_REACH = 2
_ADJACENT_AN_ENTITY = 8
_DISTANT_A_WORD = 2


def sample_negatives(negatives: Tensor, entities: Tensor, *, words: int) -> Tensor:
    """Rows of `negatives`: some next to the entities, and some from anywhere else."""
    distances = (negatives[:, None] - entities).abs().amax(dim=2)
    is_adjacent = (distances <= _REACH).any(dim=1)
    order = torch.randperm(len(negatives)).to(negatives.device)
    adjacent = order[is_adjacent[order]][: _ADJACENT_AN_ENTITY * len(entities)]
    distant = order[~is_adjacent[order]][: _DISTANT_A_WORD * words]
    return torch.cat([adjacent, distant])
