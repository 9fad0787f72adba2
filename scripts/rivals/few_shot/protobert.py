"""ProtoBERT."""

from torch import Tensor

from spacy_fewner.model.head import Encoded, Found

from .episodes import prototype_logits
from .metric import MetricRival


class ProtoBert(MetricRival):
    """Snell, Swersky and Zemel (2017), "Prototypical Networks for Few-shot Learning",
    as Ding et al. (2021) apply it in "Few-NERD".

    A span goes to the class whose mean in the support is nearest. O has a mean too.

    Departures: a perceptron on a span's ends is trained in place of the encoder, and
    training goes on over the support set. One mean stands badly for all of O, so a
    label must also reach the probability `least`.
    """

    def build(self, *, source: str | None = None, least: float = 0.8) -> None:
        super().build(source=source)
        self.least = least

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        return super().find(candidates, thresholds.clamp(min=self.least))

    def compare(self, query: Tensor, support: Tensor, classes: Tensor) -> Tensor:
        return prototype_logits(query, support, classes, self.n_classes)
