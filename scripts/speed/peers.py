"""GLiNER and SpanMarker, untrained, on our encoder. They run in their own environment.

An untrained model finds nonsense, so each is kept from finding anything.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

Annotate = Callable[[list[str]], object]

# Both drop the rest of a longer text, so a document is given in parts of this size.
_PART_WORDS = 80
_BATCH = 8


def prepare_gliner(folder: Path, encoder: str, labels: list[str]) -> None:
    from gliner import GLiNER, GLiNERConfig

    model = GLiNER.from_config(GLiNERConfig(model_name=encoder, max_types=100))
    model.eval().save_pretrained(folder)
    model.export_to_onnx(folder, quantize=True)
    (folder / "model.onnx").unlink()


def load_gliner(folder: Path, labels: list[str], mode: str) -> Annotate:
    """`mode` is 'plain', or else texts are sorted and the numbers narrower."""
    from gliner import GLiNER

    options: dict[str, Any] = {
        "onnx-int8": {"runtime": "onnx", "runtime_model_file": "model_quantized.onnx"},
        "bfloat16": {"dtype": "bf16"},
    }.get(mode, {})
    model = GLiNER.from_pretrained(str(folder), **options).eval()
    if mode == "int8-stored-labels":
        # Then the labels are no longer read with each text.
        model.compress_prompt_embeddings(["A short text."], labels)
    if mode.startswith("int8"):
        model.quantize("int8")

    def annotate(texts: list[str]) -> object:
        parts = _parts(texts) if mode == "plain" else sorted(_parts(texts), key=len)
        return model.inference(
            parts, labels, flat_ner=False, threshold=1.1, batch_size=_BATCH
        )

    return annotate


def prepare_span_marker(folder: Path, encoder: str, labels: list[str]) -> None:
    from span_marker import SpanMarkerModel

    model = SpanMarkerModel.from_pretrained(
        encoder, labels=["O", *labels], entity_max_length=10
    )
    with torch.no_grad():
        model.classifier.bias[0] = 100
    model.save_pretrained(folder)


def load_span_marker(folder: Path, labels: list[str], mode: str) -> Annotate:
    from span_marker import SpanMarkerModel

    model = SpanMarkerModel.from_pretrained(str(folder)).eval()
    return lambda texts: model.predict(_parts(texts))


def _parts(texts: list[str]) -> list[str]:
    return [
        " ".join(words[start : start + _PART_WORDS])
        for words in map(str.split, texts)
        for start in range(0, len(words), _PART_WORDS)
    ]
