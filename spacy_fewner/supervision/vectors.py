"""Encode a corpus once with the untuned encoder, for the many small models on top."""

import hashlib
import json
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from ..formats.files import replacing
from ..model.encoder import EncoderSettings, WordEncoder
from ..model.windows import tile
from ..progress import progress_bar

_WORDS_AT_ONCE = 4096


def frozen_vectors(
    texts: Sequence[list[str]],
    settings: EncoderSettings,
    device: torch.device,
    cache: Path | None,
) -> Tensor:
    """(all words, width) in float16, which halves the memory that a corpus takes."""

    def encode() -> Tensor:
        return encode_corpus(WordEncoder.from_pretrained(settings, device), texts)

    if cache is None:
        return encode()
    # A folder may be retrained under the same name.
    files = Path(settings.name).glob("*.*")
    stamps = sorted(file.stat().st_mtime_ns for file in files)
    key = [settings.name, stamps, settings.depth, settings.window, texts]
    return _cached(cache, key, encode)


@torch.no_grad()
def encode_corpus(
    encode: Callable[[Sequence[list[str]]], Tensor], texts: Sequence[list[str]]
) -> Tensor:
    lengths = [len(text) for text in texts]
    batches = tile(lengths, size=max(_WORDS_AT_ONCE, *lengths), context=0)
    parts = []
    with progress_bar("Encoding", "words", total=sum(lengths)) as bar:
        for start, end in pairwise([0, *(batch.end for batch in batches)]):
            parts.append(encode(texts[start:end]).half().cpu())
            bar.update(len(parts[-1]))
    return torch.cat(parts)


def _cached(folder: Path, key: object, compute: Callable[[], Tensor]) -> Tensor:
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
    path = folder / f"vectors-{digest}.safetensors"
    if not path.exists():
        with replacing(path) as draft:
            draft.write_bytes(safetensors.torch.save({"vectors": compute()}))
    return safetensors.torch.load_file(path)["vectors"]
