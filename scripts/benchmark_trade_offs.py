"""Measure what speed costs in F1: 8-bit integers, and a distilled student.

python scripts/benchmark_trade_offs.py --precision TASK... --student TASK...

A TASK is a folder with test.jsonl and either 5shot-0.jsonl and train.jsonl.gz, or
dict-10.tsv and texts.jsonl. The student reads the training texts without their labels.
Models and figures are kept in --output, and are not made again.
"""

import argparse
import json
import time
from pathlib import Path

import spacy
import torch

from spacy_fewner.components.factories import CLASSIFIER
from spacy_fewner.components.raw_text import MAX_RAW_WORDS
from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.words import split_into_words
from spacy_fewner.workflows.distill import distill
from spacy_fewner.workflows.evaluate import score
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.predicting import predict_records
from spacy_fewner.workflows.train import train


def raw_texts(task: Path) -> Path:
    texts = task / "texts.jsonl"
    return texts if texts.exists() else task / "train.jsonl.gz"


def teacher_of(task: Path, output: Path) -> Path:
    folder = output / f"{task.parent.name}-{task.name}" / "teacher"
    if not folder.exists():
        if (examples := task / "5shot-0.jsonl").exists():
            options = TrainingOptions(examples=examples)
        else:
            options = TrainingOptions(
                dictionary=task / "dict-10.tsv", texts=raw_texts(task)
            )
        train(options, folder)
    return folder


def student_of(task: Path, output: Path) -> Path:
    teacher = teacher_of(task, output)
    folder = teacher.with_name("student")
    if not folder.exists():
        distill(str(teacher), raw_texts(task), folder, words=MAX_RAW_WORDS)
    return folder


def measure(model: Path, task: Path, precision: str = "auto") -> dict[str, float]:
    """F1 and words a second on the test file."""
    saved = model.with_name(f"{model.name}-{precision}.json")
    if not saved.exists():
        setting = {f"components.{CLASSIFIER}.model.precision": precision}
        nlp = spacy.load(model, config=setting)
        gold = list(read_labelled(task / "test.jsonl"))
        nlp("A first short text.")
        start = time.perf_counter()
        predicted = list(predict_records(nlp, "sc", gold))
        seconds = time.perf_counter() - start
        words = sum(len(split_into_words(record.text)) for record in gold)
        figures = {"f": score(predicted, ())["f"], "rate": words / seconds}
        with write_text(saved) as file:
            json.dump(figures | {"threads": torch.get_num_threads()}, file)
    measured: dict[str, float] = json.loads(saved.read_text("utf-8"))
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", type=Path, nargs="*", default=[])
    parser.add_argument("--student", type=Path, nargs="*", default=[])
    parser.add_argument("--output", type=Path, default=Path("results/trade-offs"))
    arguments = parser.parse_args()
    lines = []
    for task in arguments.precision:
        model = teacher_of(task, arguments.output)
        exact, rough = (measure(model, task, x)["f"] for x in ("float32", "auto"))
        lines.append(f"{task.name}: F1 {exact} in float32, and {rough} by default")
    for task in arguments.student:
        model = student_of(task, arguments.output)
        large, small = (measure(x, task) for x in (model.with_name("teacher"), model))
        size = sum(file.stat().st_size for file in model.rglob("*")) / 1e6
        lines.append(
            f"{task.name}: teacher {large['f']}, student {small['f']} "
            f"({small['f'] / large['f']:.1%}), {small['rate'] / large['rate']:.1f} "
            f"times as fast ({small['rate']:,.0f} words a second), {size:.0f} MB"
        )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
