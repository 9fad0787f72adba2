"""SANTA."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.decoding import ScoredSpan, drop_crossing
from spacy_fewner.model.head import CHUNK, Encoded, Found, unit
from spacy_fewner.supervision.loss import Judged
from spacy_fewner.supervision.method import likeliest

from ..rival import draw, focal_loss
from .tagging import ReadingRival, WordNetwork

_SIZE = 128
_GCE_POWER = 0.3
_SPARSITY = 0.1
_TEMPERATURE = 0.7
_BORDERLINE = 0.35, 0.5
_MIXING = 0.2
_CONTRAST, _CONTRAST_TEMPERATURE = 0.1, 0.1
_STORED, _NEIGHBOURS, _NEIGHBOUR_WEIGHT = 1024, 64, 0.7


class Santa(ReadingRival):
    """Si et al. (2023), "SANTA: Separate Strategies for Inaccurate and Incomplete
    Annotation Noise in Distantly-Supervised Named Entity Recognition".

    A span classifier. Matches get a focal loss whose targets remember earlier
    predictions, and a contrastive loss. A sample of other spans gets a loss that
    tolerates missed names, and the borderline ones are mixed with matches. The
    nearest matches help to choose a name's label.

    Departures: neighbours come from the last 1,024 matches that training saw, as they
    were embedded then. Candidates have a greatest width, and a width embedding. A
    training that resumes has forgotten its earlier predictions.
    """

    stored: Tensor
    stored_classes: Tensor

    def build(self, *, negatives: float = 0.35) -> None:
        self.negatives = negatives
        self.network = WordNetwork(self.width, _SIZE)
        self.hidden = nn.Linear(4 * _SIZE, _SIZE)
        self.widths = nn.Parameter(torch.zeros(16, _SIZE))
        self.output = nn.Linear(_SIZE, self.n_classes)
        self.register_buffer("stored", torch.zeros(_STORED, _SIZE))
        self.register_buffer("stored_classes", torch.zeros(_STORED, self.n_classes))
        self.memory: dict[tuple[str, ...], Tensor] = {}

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        classes = judged.classes
        others = draw(classes == 0, 1 + int(self.negatives * len(batch.vectors)))
        spans, classes = batch.spans[classes > 0], classes[classes > 0]
        words = self.network(self.centred(batch), noisy=True)
        names, rest = self.embed(words, spans), self.embed(words, batch.spans[others])
        loss = tolerant_loss(self.output(rest)).sum()
        if not len(names):
            return loss
        logits = self.output(names)
        marked = functional.one_hot(classes, self.n_classes).float()
        remembered = self.recall(batch, spans, marked, logits.detach().softmax(1))
        loss = loss + focal_loss(logits, (marked + remembered) / 2).sum()
        self.stored = torch.cat([unit(names.detach()), self.stored])[:_STORED]
        self.stored_classes = torch.cat([marked, self.stored_classes])[:_STORED]
        contrast = contrastive_loss(unit(names), classes)
        return loss + self.mixup_loss(rest, names, marked) + _CONTRAST * contrast

    def embed(self, words: Tensor, spans: Tensor) -> Tensor:
        starts, ends = spans.unbind(1)
        a, b = words.index_select(0, starts), words.index_select(0, ends - 1)
        widths = (ends - starts).clamp(max=len(self.widths)) - 1
        hidden = self.hidden.forward(torch.cat([a, b, a - b, a * b], dim=1))
        return (hidden + self.widths.index_select(0, widths)).tanh()

    def recall(
        self, batch: Encoded, spans: Tensor, marked: Tensor, predicted: Tensor
    ) -> Tensor:
        """What was last predicted for each match, or else its label."""
        words = [word for text in batch.texts for word in text]
        keys = [tuple(words[start:end]) for start, end in spans.tolist()]
        earlier = [self.memory.get(x, own) for x, own in zip(keys, marked, strict=True)]
        self.memory.update(zip(keys, predicted, strict=True))
        return torch.stack(earlier)

    def mixup_loss(self, rest: Tensor, names: Tensor, marked: Tensor) -> Tensor:
        outside = self.output(rest).softmax(1)[:, 0]
        near = rest[(_BORDERLINE[0] < outside) & (outside < _BORDERLINE[1])]
        partners = torch.randint(len(names), (len(near),))
        shares = torch.distributions.Beta(_MIXING, _MIXING).sample((len(near), 1))
        shares = shares.maximum(1 - shares).to(rest.device)
        targets = (1 - shares) * marked[partners]
        targets[:, :1] = shares
        logits = self.output(shares * near + (1 - shares) * names[partners])
        return functional.cross_entropy(logits, targets, reduction="sum")

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        words = self.network(self.centred(candidates))
        chunks = (self.embed(words, x) for x in candidates.spans.split(CHUNK))
        return likeliest(torch.cat(list(map(self.classify, chunks))), thresholds)

    def classify(self, spans: Tensor) -> Tensor:
        probabilities: Tensor = self.output(spans).softmax(1)
        names = probabilities.argmax(1) > 0
        nearest = (spans[names] @ self.stored.T).topk(_NEIGHBOURS).indices
        votes = functional.normalize(self.stored_classes[nearest].sum(1), p=1)
        probabilities[names] = probabilities[names].lerp(votes, _NEIGHBOUR_WEIGHT)
        return probabilities

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        return drop_crossing(spans, set(product(self.labels, self.labels)))


def tolerant_loss(logits: Tensor) -> Tensor:
    """(n,): generalised cross-entropy to O, and a term that favours sparse outputs."""
    log_p = (logits / _TEMPERATURE).log_softmax(1)
    outside = (1 - (_GCE_POWER * log_p[:, 0]).exp()) / _GCE_POWER
    return outside + _SPARSITY * (log_p / 2).exp().sum(dim=1)


def contrastive_loss(vectors: Tensor, classes: Tensor) -> Tensor:
    """Draw unit vectors of one class together, summed over those with a fellow."""
    itself = torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    fellows = (classes[:, None] == classes) & ~itself
    logits = (vectors @ vectors.T / _CONTRAST_TEMPERATURE).masked_fill(itself, -1e4)
    totals = (logits.log_softmax(1) * fellows).sum(dim=1)
    return -(totals / fellows.sum(dim=1).clamp(min=1)).sum()
