"""CONTaiNER."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.head import Encoded
from spacy_fewner.supervision.loss import Judged
from spacy_fewner.supervision.sitner.negatives import sample_negatives

from .episodes import neighbour_logits
from .metric import SIZE, MetricRival


class Container(MetricRival):
    """Das et al. (2022), "CONTaiNER: Few-Shot Named Entity Recognition via Contrastive
    Learning".

    A span is a diagonal Gaussian, and a contrastive loss on their divergences draws a
    class together. Prediction drops the Gaussians and takes the nearest neighbour.

    Departures: a perceptron on a span's ends is trained in place of the encoder. The
    batch's entities and a sample of its O spans are contrasted with an episode's
    support. It takes the same steps as the others, and does not stop when its loss
    rises.
    """

    def build(self, *, source: str | None = None) -> None:
        super().build(source=source)
        self.gaussian = nn.Linear(SIZE, 2 * SIZE)

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        is_entity, shown = judged.classes > 0, self.episode(batch)
        entities, others = batch.spans[is_entity], batch.spans[~is_entity]
        others = others[sample_negatives(others, entities, words=len(batch.vectors))]
        classes = functional.pad(judged.classes[is_entity], (0, len(others)))
        query = self.embedder(self.states(batch.vectors), torch.cat([entities, others]))
        support = self.embedder(self.words, self.spans[shown])
        distances = divergences(*self.gaussians(query), *self.gaussians(support))
        return contrastive_loss(distances, classes[:, None] == self.classes[shown])

    def gaussians(self, spans: Tensor) -> tuple[Tensor, Tensor]:
        means, spread = self.gaussian(spans).chunk(2, dim=1)
        return means, functional.elu(spread) + 1 + 1e-4

    def compare(self, query: Tensor, support: Tensor, classes: Tensor) -> Tensor:
        return neighbour_logits(query, support, classes, self.n_classes)


def divergences(
    means: Tensor, variances: Tensor, other_means: Tensor, other_variances: Tensor
) -> Tensor:
    """(n, others): the mean of the KL divergences both ways, whose logs cancel."""

    def terms(m: Tensor, v: Tensor, other_m: Tensor, other_v: Tensor) -> Tensor:
        # The sum of (v + (m - m')^2) / v', as products, which need no third axis.
        expanded = (v + m**2) @ (1 / other_v).T - 2 * m @ (other_m / other_v).T
        return expanded + (other_m**2 / other_v).sum(dim=1)

    there = terms(means, variances, other_means, other_variances)
    back = terms(other_means, other_variances, means, variances).T
    return (there + back - 2 * means.shape[1]) / 4


def contrastive_loss(distances: Tensor, fellows: Tensor) -> Tensor:
    """The sum of -log(mean of exp(-d) over a row's fellows / its sum over all)."""
    counts = fellows.sum(dim=1)
    log_p = (-distances).log_softmax(1).masked_fill(~fellows, -torch.inf)[counts > 0]
    return (counts[counts > 0].log() - log_p.logsumexp(1)).sum()
