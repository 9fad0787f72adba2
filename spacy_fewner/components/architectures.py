"""The registered architectures. docs/components.md describes their settings."""

from collections.abc import Callable
from functools import partial

from thinc.api import Model

from ..model.head import SpanHead
from ..model.precision import Precision
from ..model.settings import EncoderSettings, Tuning
from ..model.sitner_head import SitnerHead
from ..model.source import BUILT_IN
from ..model.tagging.tagger import TaggerShape
from .span_model import MakeHead, SpanModel
from .tagger_model import CharacterSettings, TaggerModel

DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"


def build_span_model(
    encoder: str = DEFAULT_ENCODER,
    depth: float = 0.67,
    source: str | None = BUILT_IN,
    enrich: bool = True,
    tuning: Tuning = "auto",
    rank: int = 16,
    window: int = 192,
    mask_rate: float = 0.1,
    precision: Precision = "auto",
    head_rate: float = 1.0,
    reader: int = 0,
    head: Callable | None = None,  # type: ignore[type-arg]
) -> SpanModel:
    """A span model with a Hugging Face encoder of its own."""
    settings = EncoderSettings(
        encoder, depth, tuning, rank, window, mask_rate, precision, source, enrich
    )
    return SpanModel(
        settings, head_rate=head_rate, reader=reader, make_head=head or SpanHead
    )


def build_sitner_head(margin_weight: float = 1.0) -> MakeHead:
    """SiTNER's classifier, for a span model's `head`."""
    return partial(SitnerHead, margin_weight=margin_weight)


def build_tok2vec_span_model(
    tok2vec: Model,  # type: ignore[type-arg]
    head_rate: float = 1.0,
) -> SpanModel:
    """A span model on any layer that gives a vector per token, such as a listener."""
    return SpanModel(tok2vec, head_rate=head_rate)


def build_transformer_tagger(
    encoder: str = "FacebookAI/xlm-roberta-base",
    depth: float = 1.0,
    tuning: Tuning = "full",
    rank: int = 16,
    window: int = 192,
    precision: Precision = "auto",
    crf: bool = False,
) -> TaggerModel:
    """A flat tagger on a Hugging Face encoder."""
    settings = EncoderSettings(encoder, depth, tuning, rank, window, 0.0, precision)
    return TaggerModel(settings, TaggerShape(0, crf))


def build_stacked_tagger(
    forwards: str | None = None,
    backwards: str | None = None,
    characters: int = 2_000_000,
    hidden: int = 256,
    crf: bool = False,
) -> TaggerModel:
    """Stacked Embeddings: two character language models under a BiLSTM."""
    settings = CharacterSettings(forwards, backwards, characters)
    return TaggerModel(settings, TaggerShape(hidden, crf))
