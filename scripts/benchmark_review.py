"""Measure what `fewner review`'s sentences gain, against sentences drawn at random.

python scripts/benchmark_review.py TASK... [--encoder NAME] [--supports 0 1]

Each TASK is a folder with the support sets Kshot-N.jsonl, train.jsonl.gz and
test.jsonl. A model learns a support set and ranks a sample of the training split. The
gold labels of the first sentences stand in for a person's corrections, and a new model
learns them with the support. Each run is saved, so the script can resume.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from cached_vectors import use_cached_vectors

from spacy_fewner.evaluation.selection import LOWEST_SCORE, most_informative
from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.jsonl import json_line
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Record
from spacy_fewner.words import split_into_words
from spacy_fewner.workflows.evaluate import score
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.pipelines import load_pipeline
from spacy_fewner.workflows.predicting import annotated, predict_records
from spacy_fewner.workflows.review import SENTENCE_WORDS
from spacy_fewner.workflows.train import train

# "longest" shows how much of a gain comes from sheer length.
METHODS = ("review", "random", "longest")
DEFAULT_RUNS = ["review-50", "random-100", "random-50", "review-25", "random-25"]
DEFAULT_RUNS += ["review-100", "longest-50"]


class Experiment:
    """One support set of one task."""

    def __init__(self, task: Path, support: int, arguments: argparse.Namespace) -> None:
        self.task, self.seed, self.arguments = task, support, arguments
        self.name = f"{arguments.shots}shot-{support}"
        self.folder = arguments.results / task.name / self.name
        self.support = list(read_labelled(task / f"{self.name}.jsonl"))

    @cached_property
    def pool(self) -> list[Record]:
        """Sentences no longer than `fewner review` offers, in random order."""
        known = {record.text for record in self.support}
        records = {
            record.text: record
            for record in read_labelled(self.task / "train.jsonl.gz")
            if record.text not in known and _words([record]) <= SENTENCE_WORDS
        }
        return _sample(list(records.values()), self.arguments.pool, self.seed)

    def run(self, name: str) -> dict[str, Any]:
        """The saved result of a run such as review-50, which is made if need be."""
        path = self.folder / f"{name}.json"
        if not path.exists():
            method, size = name.split("-")
            result = self._measure(self._chosen(method, int(size)))
            with write_text(path) as file:
                file.write(json_line(result))
        return dict(json.loads(path.read_text("utf-8")))

    def _chosen(self, method: str, size: int) -> list[Record]:
        if method == "review":
            return [self.pool[index] for index in self.run("start-0")["ranking"][:size]]
        if method == "longest":
            return sorted(self.pool, key=lambda record: -_words([record]))[:size]
        return self.pool[:size]

    def _measure(self, added: list[Record]) -> dict[str, Any]:
        arguments = self.arguments
        with tempfile.TemporaryDirectory() as work:
            examples, model = Path(work, "examples.jsonl"), Path(work, "model")
            write_records(examples, self.support + added, "jsonl")
            options = TrainingOptions(
                examples,
                encoder=arguments.encoder,
                steps=arguments.steps,
                seed=self.seed,
                cache=arguments.cache,
            )
            train(options, model)
            nlp, classifier = load_pipeline(str(model), -1)
        gold = list(read_labelled(self.task / f"{arguments.split}.jsonl"))
        gold = _sample(gold, arguments.scored, 0)
        use_cached_vectors(
            classifier, gold + ([] if added else self.pool), arguments.cache
        )
        predicted = predict_records(nlp, classifier.key, gold)
        result = {
            "f": score(predicted, classifier.labels)["f"],
            "words": _words(added),
            "spans": sum(len(record.spans) for record in added),
        }
        if not added:
            classifier.threshold = LOWEST_SCORE
            scored = list(annotated(nlp, classifier.key, self.pool))
            result["ranking"] = list(
                islice(most_informative(scored, self.support), 1000)
            )
        return result


def _sample(records: list[Record], size: int, seed: int) -> list[Record]:
    return random.Random(seed).sample(records, min(size, len(records)))


def _words(records: Sequence[Record]) -> int:
    return sum(len(split_into_words(record.text)) for record in records)


def _run_name(name: str) -> str:
    method, size = name.split("-")
    if method not in METHODS or int(size) < 1:
        raise ValueError(name)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--cache", type=Path, default=Path("results/cache"))
    parser.add_argument("--steps", type=int)
    parser.add_argument("--shots", type=int, default=5)
    parser.add_argument("--supports", type=int, nargs="+", default=[0])
    parser.add_argument("--runs", type=_run_name, nargs="+", default=DEFAULT_RUNS)
    parser.add_argument("--pool", type=int, default=1500, help="sentences to rank")
    parser.add_argument("--split", default="test")
    parser.add_argument("--scored", type=int, default=10**9, help="sentences to score")
    parser.add_argument(
        "--results",
        type=Path,
        default=Path("results/review"),
        help="one for each setup",
    )
    arguments = parser.parse_args()
    results = defaultdict(list)
    for support in arguments.supports:
        for task in arguments.tasks:
            experiment = Experiment(task, support, arguments)
            for name in ("start-0", *arguments.runs):
                method, size = name.split("-")
                results[task.name, int(size), method].append(experiment.run(name))
    print("| Task | Choice | Sentences | Words | Spans | F1 | Each support set |")
    print("|---|---|--:|--:|--:|--:|---|")
    for (task_name, count, method), own in sorted(results.items()):
        words, spans, f = (mean(x[key] for x in own) for key in ("words", "spans", "f"))
        each = ", ".join(f"{x['f']:.1f}" for x in own)
        cells = (
            task_name,
            method,
            count,
            f"{words:,.0f}",
            f"{spans:.0f}",
            f"{f:.1f}",
            each,
        )
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
