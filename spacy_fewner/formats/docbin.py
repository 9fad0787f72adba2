"""spaCy's DocBin.

spaCy is imported only for one, as that takes seconds, and no other format needs it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..records import Record
from .files import new_file
from .source import Source


def read_docbin(source: Source) -> Iterator[Record]:
    """Read the group `spans_key`.

    `doc.ents` stands in where the file has no span group at all, or the key is "ents".
    """
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from .docs import doc_to_record

    path, spans_key = source.path, source.spans_key
    try:
        docbin = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError, OSError):
        raise InputError(
            f"{path}: not a DocBin, or a damaged one. Save it again with "
            "DocBin.to_disk, and do not compress it."
        ) from None
    vocab = Vocab()
    use_ents = False
    if source.labelled:
        keys = {key for doc in docbin.get_docs(vocab) for key in doc.spans}
        use_ents = spans_key not in keys and (not keys or spans_key == "ents")
    for number, doc in enumerate(docbin.get_docs(vocab), 1):
        origin = f"{path}, document {number}"
        if not source.labelled:
            with source.one_document():
                yield Record(doc.text, complete=False, origin=origin)
        else:
            yield doc_to_record(doc, spans_key, origin=origin, use_ents=use_ents)


def write_docbin(path: Path, records: Iterable[Record], *, spans_key: str) -> None:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from .docs import record_to_doc

    vocab = Vocab()
    docs = (record_to_doc(record, vocab, spans_key) for record in records)
    with new_file(path) as draft:
        DocBin(attrs=["ORTH"], docs=docs).to_disk(draft)
