"""Copy TEI files with tags added."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice, tee
from pathlib import Path

from ...formats.files import new_folder, write_bytes
from ...formats.folders import sources_in
from ...formats.markup.tagging import TeiTagger
from ...formats.notes import reported
from ...formats.recognising import XML
from ...formats.source import Layout, Source
from ...records import Record
from .stream import Stream


def tag_tei(source: Path, output: Path, stream: Stream, layout: Layout) -> None:
    """Tag a file or a folder, and name every span that is left out."""
    with (
        reported(None, shown=None) as notes,
        new_folder(output) if source.is_dir() else nullcontext() as folder,
    ):
        sources = sources_in(
            source,
            XML,
            layout=layout,
            notes=notes,
            labelled=False,
            on_fault=stream.report,
        )
        # All files go through one stream, so that small ones share a batch.
        files, ahead = tee(_opened(sources))
        annotated = stream(record for *_, records in ahead for record in records)
        for name, tagger, records in files:
            content = tagger.tagged(islice(annotated, len(records)))
            write_bytes(folder / name if folder else output, content)
        # The stream has yet to learn that it has ended.
        next(annotated, None)


def _opened(sources: Iterable[Source]) -> Iterator[tuple[str, TeiTagger, list[Record]]]:
    for source in sources:
        with source.whole_file():
            tagger = TeiTagger(source)
            yield source.name, tagger, list(tagger.records())
