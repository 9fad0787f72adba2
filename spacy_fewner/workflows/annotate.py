"""Annotate a file or a folder of texts."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from spacy.language import Language

from ..errors import InputError
from ..formats.reading import check_apart, read_texts
from ..formats.source import ORDINARY, Layout
from ..formats.writing import output_format, write_records
from ..records import Record
from .annotation.journal import journal_for
from .annotation.stream import Pool, Stream, ThisProcess
from .annotation.tei import tag_tei
from .annotation.worker import Job, Worker
from .pipelines import predict_records


def annotate(
    job: Job,
    source: Path,
    output: Path | None,
    *,
    by_line: bool = False,
    layout: Layout = ORDINARY,
    to: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Write each text with its spans, to a file, a folder or standard output.

    With a number of `workers` or a `scheduler`'s address, the work is Dask's.
    """
    check_apart(source, output)
    name = output_format(output, to)
    _check_cluster(workers, scheduler)
    is_remote = bool(workers or scheduler)
    # Loaded here too, a wrong model or threshold shows before any worker has started.
    worker = Worker(job.on_processor() if is_remote else job)
    job = worker.stamped(job)
    pool: AbstractContextManager[Pool] = nullcontext(ThisProcess(worker))
    if is_remote:
        from .annotation.cluster import connect

        pool = connect(job, workers=workers, scheduler=scheduler)
    with journal_for(job, output) as journal, pool as started:
        stream = Stream(started, journal)
        if output and name == "tei":
            tag_tei(source, output, stream, layout)
        else:
            texts = read_texts(
                source, by_line=by_line, layout=layout, on_fault=stream.report
            )
            write_records(
                output,
                stream(texts),
                name,
                spans_key=worker.classifier.key,
                predicted=True,
            )
    _summarise(stream)


def annotated(
    nlp: Language, spans_key: str, records: Iterable[Record]
) -> Iterator[Record]:
    """Each record with the model's spans in place of its own."""
    for record, spans in predict_records(nlp, spans_key, records):
        yield Record(record.text, spans, origin=record.origin, fields=record.fields)


def _check_cluster(workers: int | None, scheduler: str | None) -> None:
    if workers and scheduler:
        raise InputError(
            "--workers starts a cluster, and --scheduler joins one. Give one of them."
        )
    if (workers or scheduler) and not find_spec("distributed"):
        raise InputError(
            "--workers and --scheduler need Dask. Install spacy_fewner with its dask "
            'extra (pip install ".[dask]" in a checkout).'
        )


def _summarise(stream: Stream) -> None:
    if stream.resumed:
        print(f"{stream.resumed:,} texts were done by an earlier run.", file=sys.stderr)
    if stream.faults:
        print(
            f"Warning: {stream.annotated:,} texts are annotated, but not the "
            f"{stream.faults:,} named above.",
            file=sys.stderr,
        )
