"""SCDL."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.head import Encoded

from .tagging import (
    HIDDEN,
    TaggingRival,
    WordNetwork,
    chosen_loss,
    frozen_copy,
    sharpened,
)


class Lesson(NamedTuple):
    """A student's logits, its teacher's soft targets, and the words that count."""

    logits: Tensor
    targets: Tensor
    chosen: Tensor


class Pair(nn.Module):
    """`labeller` is the teacher as it was when it last relabelled the other's data."""

    def __init__(self, student: WordNetwork) -> None:
        super().__init__()
        self.student = student
        self.teacher, self.labeller = frozen_copy(student), frozen_copy(student)

    @torch.no_grad()
    def follow(self, momentum: float) -> None:
        """Move the teacher towards the student."""
        for name, weights in self.student.named_parameters():
            self.teacher.get_buffer(name).lerp_(weights, 1 - momentum)


class Scdl(TaggingRival):
    """Zhang et al. (2021), "Improving Distantly-Supervised Named Entity Recognition
    with Self-Collaborative Denoising Learning".

    Two students each learn the words on which their moving-average teacher is sure
    and agrees with the label. After every `period`, each teacher relabels the data of
    the other pair.

    Departures: tags are IO. The second network is a narrower reader, not a distilled
    encoder. The first teacher predicts, with no choice on dev labels. `warm_up` and
    `period` are shares of all steps, and the momentum suits a short schedule.
    """

    def build(
        self,
        *,
        steps: int,
        warm_up: float = 0.5,
        period: float = 0.25,
        momentum: float = 0.98,
        confidence: float = 0.9,
    ) -> None:
        self.warm_up, self.period = round(warm_up * steps), round(period * steps) or 1
        self.momentum, self.confidence = momentum, confidence
        self.first = Pair(WordNetwork(self.width, self.n_classes))
        self.second = Pair(WordNetwork(self.width, self.n_classes, HIDDEN // 2))

    def start_step(self) -> None:
        since = self.step - self.warm_up
        for pair in (self.first, self.second) if since >= 0 else ():
            pair.follow(self.momentum if since else 0.0)
            if since and since % self.period == 0:
                pair.labeller.load_state_dict(pair.teacher.state_dict())
        super().start_step()

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        if self.step <= self.warm_up:
            students = self.first.student, self.second.student
            logits = torch.cat([student(batch, noisy=True) for student in students])
            return functional.cross_entropy(logits, tags.repeat(2))
        first, second = self.lessons(batch, tags)
        return (chosen_loss(*first) + chosen_loss(*second)) / 2

    def lessons(self, batch: Encoded, tags: Tensor) -> tuple[Lesson, Lesson]:
        first, second = tags, tags
        if self.step > self.warm_up + self.period:
            first = self.second.labeller(batch).argmax(1)
            second = self.first.labeller(batch).argmax(1)
        return (
            self.lesson(self.first, batch, first),
            self.lesson(self.second, batch, second),
        )

    def lesson(self, pair: Pair, batch: Encoded, tags: Tensor) -> Lesson:
        logits = pair.teacher(batch)
        targets = sharpened(logits)
        chosen = (logits.argmax(1) == tags) & (targets.amax(1) > self.confidence)
        return Lesson(pair.student(batch, noisy=True), targets, chosen)

    def tag_logits(self, batch: Encoded) -> Tensor:
        return self.first.teacher.forward(batch)
