"""Conf-MPU."""

import torch
from torch import Tensor

from spacy_fewner.model.head import Encoded
from spacy_fewner.supervision.cupul.risks import risk

from .tagging import TaggingRival, WordNetwork


class ConfMpu(TaggingRival):
    """Zhou, Li and Li (2022), "Distantly Supervised Named Entity Recognition via
    Confidence-Based Multi-Class Positive and Unlabeled Learning".

    A binary positive-unlabelled tagger learns how likely each word is to be in a name.
    The real tagger then takes as O only the unmatched words that it doubts.

    Departures: the priors are the default recipe's estimate, not counted in gold
    labels. The binary tagger has the first `binary_share` of the steps. Each tagger
    has a weight m of its own.
    """

    def build(
        self,
        *,
        steps: int,
        binary_share: float = 0.4,
        binary_weight: float = 5.0,
        positive_weight: float = 5.0,
        priors: dict[str, float] | None = None,
    ) -> None:
        self.binary_steps = round(binary_share * steps)
        self.weights = binary_weight, positive_weight
        self.priors = priors or {}
        self.binary = WordNetwork(self.width, 2)
        self.tagger = WordNetwork(self.width, self.n_classes)

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        priors = self.centre.new_tensor([self.priors.get(x, 0) for x in self.labels])
        if self.step <= self.binary_steps:
            logits, matched = self.binary(batch, noisy=True), (tags > 0).long()
            share = priors.sum(dim=0, keepdim=True)
            return risk("MPU", logits, matched, share, self.weights[0], matched)
        with torch.no_grad():
            confidence = self.binary(batch).softmax(1)[:, 1]
        logits = self.tagger(batch, noisy=True)
        return risk("Conf-MPU", logits, tags, priors, self.weights[1], confidence)

    def tag_logits(self, batch: Encoded) -> Tensor:
        return self.tagger.forward(batch)
