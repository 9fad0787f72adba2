"""Train a small, fast student on what a model finds in raw text."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from ..components.architectures import build_span_model
from ..components.factories import CLASSIFIER, MATCHER
from ..components.raw_text import sample_raw_text
from ..components.span_component import SpanComponent
from ..errors import InputError
from ..formats.files import replacing
from ..formats.writing import write_records
from ..model.encoder import WordEncoder
from ..model.piece_table import save_piece_table
from ..records import Record
from ..words import split_into_words
from .annotation.journal import journal_in
from .annotation.stream import Stream, ThisProcess
from .annotation.worker import Job, Worker
from .card.facts import note_teacher
from .options import TrainingOptions
from .pipelines import check_replaceable, save_pipeline
from .progress import progress_folder
from .train import trained

_LESSONS = "lessons.jsonl"
_RECIPE = "many-examples"
_SETTINGS = {
    f"components.{CLASSIFIER}.threshold": 0.4,
    # With no encoder to run, steps are cheap, and there is more to learn.
    "training.max_steps": 1400,
}
# Below this, a student keeps clearly less of its teacher's quality.
_ENOUGH_WORDS = 50_000


def distill(
    model: str,
    texts: Path,
    output: Path,
    *,
    words: int,
    steps: int | None = None,
    seed: int | None = None,
    gpu_id: int = -1,
) -> None:
    """Save a student of `model`. At most `words` words of the texts are used."""
    check_replaceable(output)
    teacher = Worker(job := Job(model, gpu_id=gpu_id))
    job = teacher.stamped(job)
    if Path(job.model) == output.resolve():
        raise InputError(f"{output} is the teacher, which would be lost. Give another.")
    sample = sample_raw_text(texts, words)
    size = sum(len(split_into_words(record.text)) for record in sample)
    print(f"The teacher reads {size:,} words.", flush=True)
    if size < _ENOUGH_WORDS:
        print(f"That is little: a student needs about {_ENOUGH_WORDS:,} or more.")
    with progress_folder(output) as folder:
        with journal_in(folder, job) as journal:
            lessons = list(Stream(ThisProcess(teacher), journal)(sample))
        _check_lessons(lessons, teacher.classifier.labels, texts)
        write_records(folder / _LESSONS, lessons, "jsonl")
        options = replace(_options(teacher, job, folder), steps=steps, seed=seed)
        student = trained(options, folder, gpu_id=gpu_id)
        # The matchers come along, since the spans take their identifiers from them.
        for name, factory in teacher.nlp.pipe_factories.items():
            if factory == MATCHER:
                student.add_pipe(name, source=teacher.nlp, before=CLASSIFIER)
        note_teacher(student, teacher.nlp, words=size)
        save_pipeline(student, output)


def _options(teacher: Worker, job: Job, folder: Path) -> TrainingOptions:
    classifier = teacher.classifier
    # Written once for each teacher, so that the training can resume.
    table = folder / hashlib.sha256(repr(job).encode()).hexdigest() / "wordpieces"
    if not table.exists():
        with replacing(table) as draft:
            save_piece_table(_encoder_of(classifier), draft)
    labels = {f"initialize.components.{CLASSIFIER}.labels": classifier.labels}
    return TrainingOptions(
        examples=folder / _LESSONS,
        config=_RECIPE,
        encoder=str(table),
        lang=teacher.nlp.lang,
        spans_key=classifier.key,
        set_ents=classifier.set_ents,
        overrides=[f"{k}={json.dumps(v)}" for k, v in (_SETTINGS | labels).items()],
    )


def _check_lessons(lessons: list[Record], labels: Iterable[str], texts: Path) -> None:
    found = {span.label for record in lessons for span in record.spans}
    if not found:
        raise InputError(
            f"{texts}: the teacher finds no entity in it. Give texts like those that "
            "you mean to annotate."
        )
    if missing := sorted(set(labels) - found):
        print(f"The teacher finds no {', '.join(missing)}, so nor will the student.")


def _encoder_of(teacher: SpanComponent) -> WordEncoder:
    """The teacher's own, which needs no download, or else the default."""
    if isinstance(own := teacher.model.network.encoder, WordEncoder):
        return own
    default = build_span_model(source=None).settings
    assert default is not None
    return WordEncoder.from_pretrained(default, torch.device("cpu"))
