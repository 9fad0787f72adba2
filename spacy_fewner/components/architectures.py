"""The registered architectures. docs/components.md describes their settings."""

from thinc.api import Model

from ..model.encoder import EncoderSettings, Tuning
from ..model.precision import Precision
from .span_model import SpanModel


def build_span_model(
    encoder: str = "google-bert/bert-base-multilingual-cased",
    depth: float = 0.67,
    tuning: Tuning = "lora",
    rank: int = 16,
    window: int = 192,
    mask_rate: float = 0.1,
    precision: Precision = "auto",
    head_rate: float = 1.0,
) -> SpanModel:
    """A span model with a Hugging Face encoder of its own."""
    settings = EncoderSettings(
        encoder, depth, tuning, rank, window, mask_rate, precision
    )
    return SpanModel(settings, head_rate=head_rate)


def build_tok2vec_span_model(
    tok2vec: Model,  # type: ignore[type-arg]
    head_rate: float = 1.0,
) -> SpanModel:
    """A span model on any layer that gives a vector per token, such as a listener."""
    return SpanModel(tok2vec, head_rate=head_rate)
