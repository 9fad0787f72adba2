"""NER-DP."""

from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.decoding import ScoredSpan, drop_crossing
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.model.tagging.tagger import TaggerShape, TagHead
from spacy_fewner.supervision.loss import Judged
from spacy_fewner.supervision.method import likeliest

from ..layers import Biaffine
from ..rival import Rival

_HIDDEN, _SIZE = 192, 64
# Few candidates are entities. Starting there saves the steps spent learning it.
_OUTSIDE_BIAS = 6.0


class NerDp(Rival):
    """Yu, Bohnet and Poesio (2020), "Named Entity Recognition as Dependency Parsing".

    A BiLSTM feeds a biaffine scorer of every span's first and last word. Spans are
    taken by falling score unless they cross.

    Departures: the BiLSTM has one layer of 96, not three of 200, and a path around it.
    There are no character or static word vectors.
    """

    def build(self) -> None:
        self.project = nn.Linear(self.width, _HIDDEN)
        self.recurrent = TagHead(_HIDDEN, self.labels, TaggerShape(_HIDDEN // 2, False))
        # Of the tagger, only the BiLSTM is wanted.
        self.recurrent.add_module("output", nn.Identity())
        self.biaffine = Biaffine(_HIDDEN, _SIZE, self.n_classes)
        self.biaffine.form.data[-1, 0, -1] = _OUTSIDE_BIAS

    def class_logits(self, batch: Encoded) -> Tensor:
        words = self.project(self.states(batch.vectors))
        words = words + self.recurrent(words, batch.lengths)
        starts, widths = batch.spans[:, 0], batch.spans.diff()[:, 0]
        widest = max(widths.tolist(), default=1)
        table = self.biaffine.forward(words, widest).flatten(0, 1)
        return table.index_select(0, starts * widest + widths - 1)

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        logits = self.class_logits(batch)
        return functional.cross_entropy(logits, judged.classes, reduction="sum")

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        return likeliest(self.class_logits(candidates).softmax(1), thresholds)

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        return drop_crossing(spans)
