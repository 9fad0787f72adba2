"""Encode each text once with the untuned encoder, for the small models on top."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from ..formats.files import replacing
from ..model.encoder import WordEncoder
from ..model.settings import EncoderSettings
from ..model.source import source_file
from ..model.windows import tile
from ..progress import progress_bar

_WORDS_AT_ONCE = 8192

Words = tuple[str, ...]


class VectorStore:
    """Texts' word vectors, in float16, which halves the memory that a corpus takes."""

    def __init__(self, settings: EncoderSettings) -> None:
        self.settings = settings
        self.known: dict[Words, Tensor] = {}

    def fill(
        self,
        texts: Sequence[Sequence[str]],
        device: torch.device,
        cache: str | None,
        encoder: WordEncoder | None = None,
    ) -> list[Tensor]:
        """Each text's vectors. A `cache` folder keeps them, so a run can resume.

        Pass the untuned `encoder` if it is loaded already.
        """
        keys = [tuple(words) for words in texts]
        folder = Path(cache, f"vectors-{self._encoder_digest()}") if cache else None
        wanted = {_digest(key): key for key in keys if key not in self.known}
        for file in sorted(folder.glob("*.safetensors")) if folder and wanted else ():
            # What a damaged file held is encoded again.
            with (
                suppress(safetensors.SafetensorError),
                safetensors.safe_open(file, "pt") as saved,
            ):
                for name in wanted.keys() & saved.keys():
                    self.known[wanted.pop(name)] = saved.get_tensor(name)
        if wanted:
            # Loading draws random numbers, and a cache must not change the model.
            with torch.random.fork_rng():
                encoder = encoder or WordEncoder.from_pretrained(self.settings, device)
            for batch in encode_in_batches(encoder, list(wanted.values())):
                self.known |= batch
                if folder:
                    _save(folder, batch)
        return [self.known[key] for key in keys]

    def _encoder_digest(self) -> str:
        own = self.settings
        # A folder may be retrained under the same name.
        stamps = sorted(file.stat().st_mtime_ns for file in Path(own.name).glob("*.*"))
        identity = [own.name, stamps, own.depth, own.window]
        if own.precision != "auto":
            identity.append(own.precision)
        if own.source:
            identity.append(zlib.crc32(source_file(own.source).read_bytes()))
        return _digest(identity) + ("-enriched" if own.enrich else "")


@torch.no_grad()
def encode_in_batches(
    encode: Callable[[Sequence[Words]], Tensor], texts: Sequence[Words]
) -> Iterator[dict[Words, Tensor]]:
    # Texts of like length need little padding.
    texts = sorted(texts, key=len)
    lengths = [len(text) for text in texts]
    with progress_bar("Encoding", "words", total=sum(lengths)) as bar:
        for start, *_, end in tile(
            lengths, size=max(_WORDS_AT_ONCE, *lengths), context=0
        ):
            vectors = encode(texts[start:end]).half().cpu()
            bar.update(len(vectors))
            rows = vectors.split(lengths[start:end])
            yield dict(zip(texts[start:end], rows, strict=True))


def _save(folder: Path, batch: dict[Words, Tensor]) -> None:
    named = {_digest(words): vectors.clone() for words, vectors in batch.items()}
    with replacing(folder / f"{_digest(list(named))}.safetensors") as draft:
        draft.write_bytes(safetensors.torch.save(named))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
