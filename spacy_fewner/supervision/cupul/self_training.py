"""CuPUL's last stage, in which the tagger learns from its own predictions."""

import torch
from torch import Tensor
from torch.nn import functional

from ...model.encoder import WordEncoder
from ...model.tagging.augmentation import Augmenter
from ..matched import MatchedCorpus
from .student import Student

_BATCHES_A_TARGET = 100
_DOUBTFUL = 0.2


def soft_targets(probabilities: Tensor) -> Tensor:
    """Sharpen the labels of words that are surely in a name, and clear the others'."""
    outside, labels = probabilities[:, :1], probabilities[:, 1:]
    sharp = functional.normalize(labels**2 / labels.sum(0).clamp(min=1e-9), p=1, dim=1)
    sure = torch.cat([outside, (1 - outside) * sharp], dim=1)
    nothing = functional.one_hot(torch.tensor(0), probabilities.shape[1])
    return torch.where(outside < _DOUBTFUL, sure, nothing)


def self_train(
    student: Student, corpus: MatchedCorpus, rate: float, epochs: int
) -> None:
    """A transformer also learns from copies of the texts that it has varied."""
    encoder = student.tagger.encoder
    vary = Augmenter(encoder) if isinstance(encoder, WordEncoder) else None
    student.start(rate, epochs)
    batches = (batch for _ in range(epochs) for batch in student.batches())
    for number, (texts, words) in enumerate(batches):
        if number % _BATCHES_A_TARGET == 0:
            targets = soft_targets(student.predict().exp())
        logits = student.logits(texts)
        loss = _divergence(targets[words], logits)
        if vary:
            varied = student.logits_of_words([vary(corpus.texts[i]) for i in texts])
            agree = varied.argmax(1) == logits.argmax(1)
            loss = loss + _divergence(targets[words][agree], varied[agree])
        student.step(loss)


def _divergence(targets: Tensor, logits: Tensor) -> Tensor:
    total = functional.kl_div(logits.log_softmax(1), targets, reduction="sum")
    return total / max(1, len(targets))
