"""What a config says of the encoder."""

from dataclasses import dataclass
from typing import Literal

from ..errors import InputError
from .pieces import MAX_WORD_PIECES
from .precision import Precision

Tuning = Literal["auto", "lora", "full", "frozen"]

_MIN_WINDOW = 2 * MAX_WORD_PIECES


@dataclass(frozen=True)
class EncoderSettings:
    """See docs/components.md for what each setting does."""

    name: str
    depth: float
    tuning: Tuning
    rank: int
    window: int
    mask_rate: float
    precision: Precision
    source: str | None = None
    enrich: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.depth <= 1:
            raise InputError(
                f"The encoder's depth is {self.depth}. Give the share of its layers "
                "to keep: above 0 and at most 1."
            )
        if self.window < _MIN_WINDOW:
            raise InputError(
                f"The encoder's window is {self.window} wordpieces. "
                f"Make it at least {_MIN_WINDOW}."
            )
