"""BOND."""

from torch import Tensor
from torch.nn import functional

from spacy_fewner.model.head import Encoded

from .tagging import TaggingRival, WordNetwork, chosen_loss, frozen_copy, sharpened


class Bond(TaggingRival):
    """Liang et al. (2020), "BOND: BERT-Assisted Open-Domain Named Entity Recognition
    with Distant Supervision".

    A tagger fits the matches and stops early. It then learns the sharpened, confident
    predictions of a frozen teacher, which is renewed from it after every `period`.

    Departures: tags are IO. `warm_up` and `period` are shares of all steps.
    """

    def build(
        self,
        *,
        steps: int,
        warm_up: float = 0.5,
        period: float = 0.5,
        confidence: float = 0.9,
    ) -> None:
        self.warm_up, self.period = round(warm_up * steps), round(period * steps) or 1
        self.confidence = confidence
        self.student = WordNetwork(self.width, self.n_classes)
        self.teacher = frozen_copy(self.student)

    def start_step(self) -> None:
        if self.step >= self.warm_up and (self.step - self.warm_up) % self.period == 0:
            self.teacher.load_state_dict(self.student.state_dict())
        super().start_step()

    def tag_loss(self, batch: Encoded, tags: Tensor) -> Tensor:
        logits = self.student(batch, noisy=True)
        if self.step <= self.warm_up:
            return functional.cross_entropy(logits, tags)
        targets = sharpened(self.teacher(batch))
        return chosen_loss(logits, targets, targets.amax(dim=1) > self.confidence)

    def tag_logits(self, batch: Encoded) -> Tensor:
        return self.student.forward(batch)
