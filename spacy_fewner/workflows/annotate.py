"""Annotate a file or a folder of texts."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError
from ..formats.reading import check_apart, read_texts
from ..formats.source import ORDINARY, Layout
from ..formats.writing import output_format, write_records
from .annotation.journal import Journal, journal_in
from .annotation.stream import Pool, Stream, ThisProcess
from .annotation.tei import tag_tei
from .annotation.worker import Job, Worker
from .progress import progress_folder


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
    with _journal_for(job, output) as journal, pool as started:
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


@contextmanager
def _journal_for(job: Job, output: Path | None) -> Iterator[Journal]:
    """What has gone into a pipe cannot be taken back, so such a run keeps nothing."""
    if output is None or output.is_char_device() or output.is_fifo():
        yield Journal(job)
        return
    with progress_folder(output) as folder, journal_in(folder, job) as journal:
        yield journal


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
