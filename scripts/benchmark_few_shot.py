"""Measure F1 from a few examples. Each run is saved, so the script can resume.

python scripts/benchmark_few_shot.py DATA [--only PATTERN] [--split dev]

DATA has a folder for each task, as docs/benchmarks.md describes. PATTERN picks runs by
their name, as in 'nerel/*/5shot-0'. report_few_shot.py makes tables of the results.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from cached_vectors import use_cached_vectors

from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.records import Mention, Record
from spacy_fewner.supervision.splitting import EXCERPT_WORDS, split_record
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.pipelines import load_pipeline
from spacy_fewner.workflows.predicting import predict_records
from spacy_fewner.workflows.train import train

TASKS = ("genia", "germeval", "nerel", "charters_fro", "hebrew")
THRESHOLDS = [step / 20 for step in range(2, 17)]
AUGMENTER = "components.pseudo_label_augmenter"
MODEL = "components.span_prototype_classifier.model"
# A system is a recipe, and changes to it. The first two run on every task.
SYSTEMS: dict[str, tuple[str, list[str]]] = {
    "examples": ("few-shot", []),
    "texts": ("self-training", []),
    "reader": ("many-examples", [f"{MODEL}.source=built-in", f"{MODEL}.enrich=true"]),
    "no-source": ("few-shot", [f"{MODEL}.source=null"]),
    "margin": ("self-training", [f"{AUGMENTER}.margin=true"]),
    **{
        f"insertion-mask-{rate}": (
            "self-training",
            [f"{AUGMENTER}.{x}" for x in ("margin=true", "insertion=true")]
            + [f"{AUGMENTER}.mask_rate={rate}"],
        )
        for rate in (0.0, 0.1, 0.8)
    },
    "sitner": ("sitner", []),
    "sitner-no-margin-loss": ("sitner", [f"{MODEL}.head.margin_weight=0"]),
}


class Run(NamedTuple):
    task: str
    system: str
    support: str

    def __str__(self) -> str:
        return "/".join(self)


def plan() -> Iterator[Run]:
    supports = [f"{shots}shot-{number}" for number in range(3) for shots in (1, 5)]
    for task in TASKS:
        for support in supports:
            yield from (Run(task, system, support) for system in ("examples", "texts"))
    yield from (Run("nerel", system, "5shot-0") for system in list(SYSTEMS)[3:])
    yield from (Run("nerel", system, "train") for system in ("examples", "reader"))


def f1(gold: list[Record], found: Sequence[Sequence[Mention]], least: float) -> float:
    wanted = {(i, span) for i, record in enumerate(gold) for span in record.spans}
    kept = {
        (i, s) for i, own in enumerate(found) for s in own if (s.score or 0) >= least
    }
    return 200 * len(wanted & kept) / (len(wanted) + len(kept))


def pseudo_label_counts(path: Path, gold: list[Record]) -> list[int]:
    """How many pseudo-labels are right, and how many there are."""
    excerpts = (x for r in gold for x in split_record(r, max_words=EXCERPT_WORDS))
    wanted = {excerpt.text: excerpt.spans for excerpt in excerpts}
    verdicts = [
        span in wanted[record.text]
        for record in read_labelled(path)
        if record.text in wanted
        for span in record.spans
    ]
    return [sum(verdicts), len(verdicts)]


def measure(run: Run, folder: Path, split: str, cache: Path) -> dict[str, Any]:
    recipe, overrides = SYSTEMS[run.system]
    [examples] = folder.glob(f"{run.support}.jsonl*")
    options = TrainingOptions(examples, config=recipe, overrides=overrides, cache=cache)
    gold = list(read_labelled(folder / f"{split}.jsonl"))
    result: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as work:
        model, pseudo = Path(work, "model"), Path(work, "pseudo.jsonl")
        if recipe in ("self-training", "sitner"):
            texts = folder / f"{split}-texts.jsonl"
            options = replace(options, texts=texts, pseudo_labels=pseudo)
        start = time.perf_counter()
        train(options, model)
        result["seconds"] = round(time.perf_counter() - start)
        if pseudo.exists():
            result["pseudo_labels"] = pseudo_label_counts(pseudo, gold)
        nlp, classifier = load_pipeline(str(model), -1)
        use_cached_vectors(classifier, gold, cache)
        # Spans are chosen by falling score, so one pass serves every threshold.
        default = classifier.threshold
        classifier.threshold = min(default, THRESHOLDS[0])
        found = [spans for _, spans in predict_records(nlp, classifier.key, gold)]
    by_threshold = {least: f1(gold, found, least) for least in THRESHOLDS}
    return result | {"f1": f1(gold, found, default), "by_threshold": by_threshold}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=["*"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()
    for run in plan():
        path = arguments.results / f"few-shot-{arguments.split}" / f"{run}.json"
        is_wanted = any(fnmatch(str(run), x) for x in arguments.only)
        if path.exists() or not (is_wanted and (arguments.data / run.task).is_dir()):
            continue
        print(f"--- {run}", flush=True)
        folder, cache = arguments.data / run.task, arguments.results / "cache"
        result = measure(run, folder, arguments.split, cache)
        print(f"{run}: F1 {result['f1']:.1f}", flush=True)
        with write_text(path) as file:
            json.dump(result, file)


if __name__ == "__main__":
    main()
