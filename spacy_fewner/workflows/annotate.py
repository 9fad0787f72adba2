"""Annotate a stream of texts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from spacy.language import Language

from ..formats.files import new_folder, write_bytes
from ..formats.folders import sources_in
from ..formats.markup.tagging import TeiTagger
from ..formats.notes import reported
from ..formats.reading import check_apart, read_texts
from ..formats.recognising import XML
from ..formats.source import ORDINARY, Layout
from ..formats.writing import output_format, write_records
from ..records import Record
from .pipelines import load_pipeline, predict_records

Annotator = Callable[[Iterable[Record]], Iterable[Record]]


def annotate(
    model: str,
    source: Path,
    output: Path | None,
    *,
    by_line: bool = False,
    threshold: float | None = None,
    label_thresholds: Mapping[str, float] | None = None,
    layout: Layout = ORDINARY,
    to: str | None = None,
    gpu_id: int = -1,
) -> None:
    """Write each text with its spans, to a file, a folder or standard output."""
    check_apart(source, output)
    name = output_format(output, to)
    nlp, classifier = load_pipeline(model, gpu_id)
    classifier.label_thresholds.update(label_thresholds or {})
    if threshold is not None:
        classifier.threshold = threshold
    annotator = partial(annotated, nlp, classifier.key)
    if output and name == "tei":
        tag_tei(source, output, annotator, layout)
    else:
        records = annotator(read_texts(source, by_line=by_line, layout=layout))
        write_records(output, records, name, spans_key=classifier.key, predicted=True)


def annotated(
    nlp: Language, spans_key: str, records: Iterable[Record]
) -> Iterator[Record]:
    """Each record with the model's spans in place of its own."""
    for record, spans in predict_records(nlp, spans_key, records):
        yield Record(record.text, spans, origin=record.origin, fields=record.fields)


def tag_tei(
    source: Path, output: Path, annotator: Annotator, layout: Layout = ORDINARY
) -> None:
    """Copy a TEI file or folder with tags added, and name every span left out."""
    with (
        reported(None, shown=None) as notes,
        new_folder(output) if source.is_dir() else nullcontext() as folder,
    ):
        for file in sources_in(source, XML, layout=layout, notes=notes, labelled=False):
            tagger = TeiTagger(file)
            content = tagger.tagged(annotator(tagger.records()))
            write_bytes(folder / file.name if folder else output, content)
