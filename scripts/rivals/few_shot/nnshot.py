"""NNShot."""

from torch import Tensor

from spacy_fewner.model.head import unit

from .episodes import neighbour_logits
from .metric import MetricRival

# Distances between unit vectors are too small to serve as logits.
_SCALE = 10.0


class NnShot(MetricRival):
    """Yang and Katiyar (2020), "Simple and Effective Few-Shot Named Entity Recognition
    with Structured Nearest Neighbor Learning".

    A span takes the class of its nearest neighbour in the support, among unit vectors.

    Departures: it learns in episodes, as in Few-NERD's code, and not as a tagger. A
    perceptron on a span's ends is trained in place of the encoder, and training goes
    on over the support set. The support keeps a sample of the O spans.
    """

    def compare(self, query: Tensor, support: Tensor, classes: Tensor) -> Tensor:
        query, support = unit(query), unit(support)
        return _SCALE * neighbour_logits(query, support, classes, self.n_classes)
