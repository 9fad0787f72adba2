"""spaCy's DocBin.

spaCy is imported only for one, as that takes seconds, and no other format needs it.
"""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Record
from .files import new_file
from .lines import read_bytes
from .source import Source

MAX_DOCBIN_BYTES = 1_000_000_000

_PART_BYTES = 2**14


def read_docbin(source: Source) -> Iterator[Record]:
    """Read the group `spans_key`.

    `doc.ents` stands in where the file has no span group at all, or the key is "ents".
    """
    path, spans_key = source.path, source.spans_key
    content = _checked_bytes(path)
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from .docs import doc_to_record

    with _unpacking(path):
        docbin, vocab = DocBin().from_bytes(content), Vocab()

    def docs() -> Iterator[Any]:
        with _unpacking(path):
            yield from docbin.get_docs(vocab)

    use_ents = False
    if source.labelled:
        keys = {key for doc in docs() for key in doc.spans}
        use_ents = spans_key not in keys and (not keys or spans_key == "ents")
    for number, doc in enumerate(docs(), 1):
        origin = f"{path}, document {number}"
        if not source.labelled:
            with source.one_document():
                yield Record(doc.text, complete=False, origin=origin)
        else:
            yield doc_to_record(doc, spans_key, origin=origin, use_ents=use_ents)


def _checked_bytes(path: Path) -> bytes:
    """spaCy would unzip the whole file, however large it came out."""
    content = read_bytes(path, MAX_DOCBIN_BYTES)
    unzipper, size = zlib.decompressobj(), 0
    for start in range(0, len(content), _PART_BYTES):
        with _unpacking(path):
            size += len(unzipper.decompress(content[start : start + _PART_BYTES]))
        if size > MAX_DOCBIN_BYTES:
            raise InputError(
                f"{path}: unzipped, it is larger than the limit of "
                f"{MAX_DOCBIN_BYTES:,} bytes. Split it into a folder of smaller files."
            )
    return content


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    try:
        yield
    except (zlib.error, ValueError, LookupError, TypeError):
        raise InputError(
            f"{path}: not a DocBin, or a damaged one. Save it anew with DocBin.to_disk."
        ) from None


def write_docbin(path: Path, records: Iterable[Record], *, spans_key: str) -> None:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from .docs import record_to_doc

    vocab = Vocab()
    docs = (record_to_doc(record, vocab, spans_key) for record in records)
    with new_file(path) as draft:
        DocBin(attrs=["ORTH"], docs=docs).to_disk(draft)
