"""CuPUL, on the network and schedule that the other rivals have."""

import torch
from torch import Tensor, nn

from spacy_fewner.model.head import Encoded
from spacy_fewner.supervision.cupul.curriculum import admitted, confidence, difficulty
from spacy_fewner.supervision.cupul.risks import Risk, risk

from .tagging import TaggingRival, WordNetwork

_VOTERS = 3
_STAGES = 5
_DROP_NEGATIVE = 0.1


class Cupul(TaggingRival):
    """Li et al. (2025), "Re-Examine Distantly Supervised NER: A New Benchmark and a
    Simple Approach".

    Voters learn the matches. A fresh tagger then learns them in curricula, from the
    words that the voters agree on to all. The package's recipes `cupul-xlmr` and
    `cupul-stacked` are closer to the papers, but have encoders of their own.

    Departures: three voters share the first `voter_share` of the steps, and drop other
    words at each. Words are ranked within a batch. There is no self-training, and the
    priors are the default recipe's estimate.
    """

    def build(
        self,
        *,
        steps: int,
        voter_share: float = 0.4,
        voter_risk: Risk = "MPN-CE",
        tagger_risk: Risk = "Conf-MPU-CE",
        positive_weight: float = 5.0,
        priors: dict[str, float] | None = None,
    ) -> None:
        self.steps, self.voter_steps = steps, round(voter_share * steps)
        self.voter_risk, self.tagger_risk = voter_risk, tagger_risk
        self.weight, self.priors = positive_weight, priors or {}
        self.voters = nn.ModuleList(
            WordNetwork(self.width, self.n_classes) for _ in range(_VOTERS)
        )
        self.tagger = WordNetwork(self.width, self.n_classes)

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        priors = self.centre.new_tensor([self.priors.get(x, 0) for x in self.labels])

        def teach(network: nn.Module, name: Risk, kept: Tensor, sure: Tensor) -> Tensor:
            logits = network(batch, noisy=True)[kept]
            return risk(name, logits, tags[kept], priors, self.weight, sure[kept])

        if self.step <= self.voter_steps:
            draws = torch.rand(_VOTERS, len(tags), device=tags.device)
            losses = [
                teach(voter, self.voter_risk, (tags > 0) | kept, (tags > 0).float())
                for voter, kept in zip(self.voters, draws > _DROP_NEGATIVE, strict=True)
            ]
            return torch.stack(losses).mean()
        with torch.no_grad():
            votes = torch.stack([voter(batch) for voter in self.voters]).log_softmax(2)
        done = (self.step - self.voter_steps) / max(1, self.steps - self.voter_steps)
        stage = min(1 + int(done * _STAGES), _STAGES)
        easiest = admitted(difficulty(votes), stage, _STAGES)
        return teach(self.tagger, self.tagger_risk, easiest, confidence(votes))

    def tag_logits(self, batch: Encoded) -> Tensor:
        return self.tagger.forward(batch)
