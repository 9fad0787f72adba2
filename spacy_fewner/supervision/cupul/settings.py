"""CuPUL's schedule."""

from dataclasses import dataclass

from ...errors import InputError
from .risks import Risk


@dataclass(frozen=True)
class CupulSettings:
    """docs/papers.md describes each setting. The defaults are those of CuPUL's code."""

    voters: int = 5
    voter_risk: Risk = "MPN"
    voter_epochs: int = 5
    voter_rate: float = 2e-5
    drop_negative: float = 0.1
    drop_positive: float = 0.0
    stages: int = 5
    stage_epochs: int = 1
    risk: Risk = "Conf-MPU"
    rate: float = 1e-5
    self_training_epochs: int = 0
    self_training_rate: float = 1e-5
    batch_size: int = 32

    def __post_init__(self) -> None:
        counts = self.voter_epochs, self.stages, self.stage_epochs, self.batch_size
        if self.voters < 2 or min(counts) < 1:
            raise InputError(
                "CuPUL needs at least 2 voters, and at least 1 of each of "
                "voter_epochs, stages, stage_epochs and batch_size. Raise the setting."
            )
