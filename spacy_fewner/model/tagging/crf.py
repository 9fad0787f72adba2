"""A linear-chain conditional random field."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence


class Crf(nn.Module):
    def __init__(self, n_tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))

    def loss(self, emissions: list[Tensor], tags: list[Tensor]) -> Tensor:
        """The negative log probability of each text's tags, summed."""
        gold = sum(
            own.gather(1, path[:, None]).sum()
            + self.transitions[path[:-1], path[1:]].sum()
            for own, path in zip(emissions, tags, strict=True)
        )
        padded = pad_sequence(emissions)
        lengths = torch.tensor([len(own) for own in emissions], device=padded.device)
        totals = padded[0]
        for position, step in enumerate(padded[1:], 1):
            longer = (totals[:, :, None] + self.transitions).logsumexp(1) + step
            totals = torch.where(position < lengths[:, None], longer, totals)
        return totals.logsumexp(1).sum() - gold

    def best_path(self, emissions: Tensor) -> list[int]:
        """The likeliest tags of one text (Viterbi)."""
        totals, choices = emissions[0], []
        for step in emissions[1:]:
            totals, previous = (totals[:, None] + self.transitions).max(0)
            totals = totals + step
            choices.append(previous.tolist())
        path = [int(totals.argmax())]
        for choice in reversed(choices):
            path.append(choice[path[-1]])
        return path[::-1]
