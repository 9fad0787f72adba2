"""Everything that touches the transformers library."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import (
    MODEL_MAPPING,
    AutoConfig,
    AutoModelForMaskedLM,
    AutoTokenizer,
    PretrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerFast,
)
from transformers.utils import logging

from ..errors import InputError
from .pieces import SpecialPieces

# RoBERTa's family keeps the first two positions for padding.
_RESERVED_POSITIONS = 2


@dataclass(frozen=True)
class Pretrained:
    """A transformer with its tokenizer. It reads at most `max_pieces` at once."""

    transformer: PreTrainedModel
    tokenizer: Tokenizer
    special: SpecialPieces
    max_pieces: int


def load_pretrained(name: str, device: torch.device, *, depth: float) -> Pretrained:
    """Load the lowest `depth` share of a model's layers, from the hub or a folder."""
    with _loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        _check_vocabulary(tokenizer)
        _keep_lowest_layers(config, depth)
        transformer = _build(config, name, device, use_safetensors=True)
        special = _special_pieces(tokenizer)
    # Many tokenizers declare no limit, so the model's own is consulted too.
    positions = getattr(config, "max_position_embeddings", 512) - _RESERVED_POSITIONS
    max_pieces = min(tokenizer.model_max_length, positions)
    return Pretrained(transformer, tokenizer.backend_tokenizer, special, max_pieces)


def load_masked_model(name: str) -> PreTrainedModel:
    """The whole model with its language-model head, ready for prediction."""
    with _loading(name):
        return AutoModelForMaskedLM.from_pretrained(
            name,
            trust_remote_code=False,
            use_safetensors=True,
            attn_implementation="eager",
        )


def save_table(
    table: torch.Tensor, tokenizer: Tokenizer, special: SpecialPieces, folder: Path
) -> None:
    """Save a BERT of no layers, which only looks pieces up and normalises them."""
    pieces, width = table.shape
    config = AutoConfig.for_model(
        "bert",
        vocab_size=pieces,
        hidden_size=width,
        num_hidden_layers=0,
        num_attention_heads=1,
    )
    transformer = MODEL_MAPPING[type(config)](config, add_pooling_layer=False)
    transformer.embeddings.word_embeddings.weight.data = table
    transformer.embeddings.position_embeddings.weight.data.zero_()
    transformer.embeddings.token_type_embeddings.weight.data.zero_()
    wrapped = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token=tokenizer.id_to_token(special.padding),
        unk_token=tokenizer.id_to_token(special.unknown),
        mask_token=tokenizer.id_to_token(special.mask),
    )
    with _quiet():
        transformer.save_pretrained(folder)
        wrapped.save_pretrained(folder)


def check_encoder(name: str) -> None:
    """Refuse an unknown encoder that another library would load."""
    with _loading(name):
        AutoConfig.from_pretrained(name, trust_remote_code=False)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with _quiet():
            yield
    except (OSError, ValueError, KeyError, AttributeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder '{name}': {cause}\n"
            "Name a model on huggingface.co, such as "
            "'google-bert/bert-base-multilingual-cased', or a folder that holds "
            "config.json, model.safetensors and tokenizer.json."
        ) from error


def describe(transformer: PreTrainedModel) -> dict[str, Any]:
    """The architecture as JSON data, without the path that it came from."""
    description: dict[str, Any] = json.loads(transformer.config.to_json_string())
    description.pop("_name_or_path", None)
    return description


def rebuild(
    description: dict[str, Any], weights: dict[str, torch.Tensor], device: torch.device
) -> PreTrainedModel:
    """The inverse of `describe`. It reads no file and needs no network."""
    with _quiet():
        config = AutoConfig.for_model(**description)
        return _build(config, None, device, state_dict=weights)


def _build(
    config: PretrainedConfig, name: str | None, device: torch.device, **source: Any
) -> PreTrainedModel:
    if config.is_encoder_decoder:
        raise ValueError("it is an encoder-decoder model, and only encoders work")
    # A config may name an attention kernel on the hub, which would run its code.
    # On a processor, plain attention over short windows also trains a quarter faster.
    config._attn_implementation = "eager" if device.type == "cpu" else None
    transformer: PreTrainedModel
    transformer, report = MODEL_MAPPING[type(config)].from_pretrained(
        name, config=config, output_loading_info=True, **source
    )
    missing = sorted(key for key in report["missing_keys"] if "pooler" not in key)
    if missing:
        raise ValueError(f"its weights lack {missing[0]}")
    if getattr(transformer, "pooler", None) is not None:
        transformer.register_module("pooler", None)
    return transformer


def _check_vocabulary(tokenizer: Any) -> None:
    # Given a folder with no tokenizer, transformers makes an empty one.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ValueError("it has no tokenizer")


def _keep_lowest_layers(config: PretrainedConfig, depth: float) -> None:
    layers = config.num_hidden_layers
    config.num_hidden_layers = min(layers, max(1, round(layers * depth)))
    if layer_types := getattr(config, "layer_types", None):
        config.layer_types = layer_types[: config.num_hidden_layers]
    config.dtype = torch.float32


def _special_pieces(tokenizer: Any) -> SpecialPieces:
    probe = tokenizer.backend_tokenizer.encode("a")
    inside = [i for i, word in enumerate(probe.word_ids) if word is not None]
    padding = tokenizer.pad_token_id or 0
    unknown = padding if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    return SpecialPieces(
        opening=probe.ids[: inside[0]],
        closing=probe.ids[inside[-1] + 1 :],
        padding=padding,
        unknown=unknown,
        mask=unknown if tokenizer.mask_token_id is None else tokenizer.mask_token_id,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report on unused weights: the upper layers are left out on purpose."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
