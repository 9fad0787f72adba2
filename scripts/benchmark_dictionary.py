"""Measure F1 against dictionary size. Each run is saved, so the script can resume.

python scripts/benchmark_dictionary.py DATA [--only PATTERN] [--split dev]

DATA has a folder for each task, as docs/benchmarks.md describes. PATTERN picks runs by
their name, as in 'charters_fro/default-*'. report_dictionary.py draws the results.
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from cached_vectors import use_cached_vectors

from spacy_fewner.components.raw_text import MAX_RAW_WORDS, sample_raw_text
from spacy_fewner.formats.dictionary import read_dictionary
from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.formats.writing import write_records
from spacy_fewner.lexicon.folding import Folding
from spacy_fewner.lexicon.matching import Lexicon
from spacy_fewner.nesting import flat_view
from spacy_fewner.records import Mention, Record
from spacy_fewner.supervision.splitting import EXCERPT_WORDS, split_record
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.pipelines import load_pipeline
from spacy_fewner.workflows.predicting import predict_records
from spacy_fewner.workflows.train import train

SIZES = {
    "charters_fro": ["10", "20", "40", "60", "80", "100"],
    "charters_dum": ["10", "40", "100"],
    "charters_lat": ["10", "40", "100"],
    "newspapers_de": ["10", "40", "100"],
    "bc5cdr": ["20", "100"],
}
MENTIONS_A_LABEL = 5
CUPUL = "components.pu_trainer.cupul"
MODEL = "components.span_prototype_classifier.model"
# The papers' own schedules take hours on a processor.
SHORTENED = {
    "cupul-xlmr": [
        f"{MODEL}.tuning=frozen",
        f"{CUPUL}.voter_rate=0.003",
        f"{CUPUL}.rate=0.003",
        f"{CUPUL}.batch_size=8",
    ],
    "cupul-stacked": [
        f"{MODEL}.characters=1000000",
        f"{CUPUL}.voters=3",
        f"{CUPUL}.voter_epochs=2",
        f"{CUPUL}.stages=6",
        f"{CUPUL}.batch_size=16",
    ],
}


class Run(NamedTuple):
    task: str
    system: str
    size: str

    def __str__(self) -> str:
        return f"{self.task}/{self.system}-{self.size}"


def plan() -> Iterator[Run]:
    for task, sizes in SIZES.items():
        for size in sizes:
            yield from (Run(task, x, size) for x in ("matching", "naive", "default"))
        yield Run(task, "many-examples", "gold")
        if task.startswith("charters"):
            yield Run(task, "few-shot", "gold")
            yield from (Run(task, "default", draw) for draw in ("10b", "10c"))
            yield from (Run(task, "few-shot", "five"), Run(task, "both", "10"))
    yield from (Run("charters_fro", "cupul-xlmr", x) for x in SIZES["charters_fro"])
    yield from (Run("charters_fro", "cupul-stacked", x) for x in ("10", "100"))
    yield Run("charters_fro", "stacked-crf", "gold")


def matched(records: Iterable[Record], dictionary: Path, texts: Path) -> list[Record]:
    """The records, labelled with their longest matches."""
    lexicon = Lexicon(read_dictionary(dictionary), Folding())
    lexicon.learn_casing([r.text for r in sample_raw_text(texts, MAX_RAW_WORDS)])
    labels = lexicon.dictionary.labels

    def spans(text: str) -> tuple[Mention, ...]:
        matches = lexicon.find(text)
        return tuple(
            flat_view(Mention(m.start, m.end, labels[m.entry]) for m in matches)
        )

    return [Record(record.text, spans(record.text)) for record in records]


def few_examples(gold: Path) -> list[Record]:
    """Short excerpts, drawn until every label has its few mentions."""
    excerpts = [
        excerpt
        for record in read_labelled(gold)
        for excerpt in split_record(record, max_words=EXCERPT_WORDS // 3)
    ]
    random.Random(0).shuffle(excerpts)
    counts: Counter[str] = Counter()
    chosen = []
    for excerpt in excerpts:
        if any(counts[span.label] < MENTIONS_A_LABEL for span in excerpt.spans):
            chosen.append(excerpt)
            counts.update(span.label for span in excerpt.spans)
    return chosen


def saved(records: list[Record], path: Path) -> Path:
    write_records(path, records, "jsonl")
    return path


def options_for(run: Run, folder: Path, work: Path, cache: Path) -> TrainingOptions:
    dictionary, texts = folder / f"dict-{run.size}.tsv", folder / "texts.jsonl"
    gold, examples = folder / "train.jsonl.gz", work / "examples.jsonl"
    if run.size in ("gold", "five"):
        path = gold if run.size == "gold" else saved(few_examples(gold), examples)
        return TrainingOptions(examples=path, config=run.system, cache=cache)
    if run.system == "naive":
        records = matched(sample_raw_text(texts, MAX_RAW_WORDS), dictionary, texts)
        path = saved(records, examples)
        return TrainingOptions(examples=path, config="many-examples", cache=cache)
    options = TrainingOptions(dictionary=dictionary, texts=texts, cache=cache)
    if run.system == "both":
        return replace(options, examples=saved(few_examples(gold), examples))
    if run.system in SHORTENED:
        return replace(options, config=run.system, overrides=SHORTENED[run.system])
    return options


def predict(
    run: Run, folder: Path, gold: list[Record], cache: Path
) -> list[tuple[Mention, ...]]:
    if run.system == "matching":
        dictionary = folder / f"dict-{run.size}.tsv"
        return [r.spans for r in matched(gold, dictionary, folder / "texts.jsonl")]
    with tempfile.TemporaryDirectory() as work:
        model = Path(work, "model")
        train(options_for(run, folder, Path(work), cache), model)
        nlp, classifier = load_pipeline(str(model), -1)
        use_cached_vectors(classifier, gold, cache)
        return [spans for _, spans in predict_records(nlp, classifier.key, gold)]


def tally(gold: Iterable[Mention], predicted: Iterable[Mention]) -> list[int]:
    wanted, found = set(gold), set(predicted)
    return [len(wanted & found), len(wanted), len(found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=["*"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()
    for run in plan():
        path = arguments.results / arguments.split / f"{run}.json"
        if path.exists() or not any(fnmatch(str(run), x) for x in arguments.only):
            continue
        print(f"--- {run}", flush=True)
        folder, start = arguments.data / run.task, time.perf_counter()
        gold = list(read_labelled(folder / f"{arguments.split}.jsonl"))
        predictions = predict(run, folder, gold, arguments.results / "cache")
        pairs = list(zip(gold, predictions, strict=True))
        result = {
            "seconds": round(time.perf_counter() - start),
            # For each record: spans that are right, gold spans, predicted spans.
            "all": [tally(record.spans, spans) for record, spans in pairs],
            "flat": [tally(record.spans, flat_view(spans)) for record, spans in pairs],
        }
        with write_text(path) as file:
            json.dump(result, file)


if __name__ == "__main__":
    main()
