"""The settings of self-training. docs/few-shot.md describes each."""

from dataclasses import dataclass

from ...errors import InputError


@dataclass(frozen=True)
class SelfTraining:
    rounds: int
    confidence: float
    margin: bool
    insertion: bool
    mask_rate: float
    steps: int
    learn_rate: float

    def __post_init__(self) -> None:
        if self.rounds < 1 or self.steps < 1 or self.learn_rate <= 0:
            raise InputError(
                "pseudo_label_augmenter's rounds, steps and learn_rate must be above 0."
            )
        if not (0 <= self.confidence <= 1 and 0 <= self.mask_rate <= 1):
            raise InputError(
                "pseudo_label_augmenter's confidence and mask_rate are shares. "
                "Give each from 0 to 1."
            )
