"""Time annotation and training beside the peers. It needs Linux or macOS.

python scripts/benchmark_speed.py TASK [--words 2000] [--output results/speed]

TASK is a folder with 5shot-0.jsonl, test.jsonl and train.jsonl.gz. The peers are
installed into an environment of their own. Each figure is saved as it arrives, and is
not measured again, so remove figures.json for a new run.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import venv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
from speed.inference import Trials, contenders
from speed.training import our_seconds, stock_seconds

from spacy_fewner.components.architectures import DEFAULT_ENCODER
from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Record
from spacy_fewner.words import split_into_words
from spacy_fewner.workflows.convert import convert
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.train import train

Figures = dict[str, float]

CASES = ("sentences", "two labels", "documents", "single calls")


class Benchmark:
    def __init__(self, task: Path, work: Path, encoder: str, words: int) -> None:
        self.task, self.work, self.encoder, self.words = task, work, encoder, words
        self.file = work / "figures.json"
        self.figures: dict[str, Figures] = {}
        if self.file.exists():
            self.figures = json.loads(self.file.read_text("utf-8"))

    def once(self, name: str, measure: Callable[[], Figures]) -> Figures:
        if name not in self.figures:
            self.figures[name] = measure()
            with write_text(self.file) as file:
                json.dump(self.figures, file, indent=1)
        return self.figures[name]

    def models(self) -> dict[tuple[str, ...], Path]:
        """Ours, with all of the task's labels and with its two commonest."""
        support, models = self.task / "5shot-0.jsonl", {}
        counts = Counter(s.label for r in read_labelled(support) for s in r.spans)
        for size in (None, 2):
            labels = tuple(label for label, _ in counts.most_common(size))
            models[labels] = self.work / f"fewner{size or ''}"
            if not models[labels].exists():
                examples = self.work / "examples.jsonl"
                convert(support, examples, keep=labels)
                options = TrainingOptions(examples=examples, encoder=self.encoder)
                apart(train, options, models[labels])
        return models

    def annotation(self, peers: Path) -> None:
        records = first_words(read_labelled(self.task / "test.jsonl"), self.words)
        texts = [record.text for record in records]
        trials = Trials(self.work, peers, self.encoder, self.models(), texts)
        rows = {
            c.title: self.once(c.title, partial(trials.run, c)) for c in contenders()
        }
        stock = [row for title, row in rows.items() if title.startswith("spancat")]
        best = {case: max(row[case] for row in stock) for case in CASES}
        print_row("Words a second", *CASES, "start-up", "memory")
        for title, row in rows.items():
            rates = (f"{row[x]:,.0f} ({row[x] / best[x]:.1f}×)" for x in CASES)
            print_row(
                title, *rates, f"{row['start-up']:.1f} s", f"{row['memory']:.1f} GB"
            )

    def training(self) -> None:
        stock = partial(stock_seconds, encoder=self.encoder)
        ours = partial(our_seconds, encoder=self.encoder)
        jobs = {
            "Training spancat": (stock, 0.5),
            "Training the default, on few examples": (ours, 2),
            "Training the default, on many": (ours, 15),
            "Training many-examples": (partial(ours, recipe="many-examples"), 15),
        }
        rows = {
            title: self.once(title, partial(self._rate, job, share))
            for title, (job, share) in jobs.items()
        }
        print_row("One pass", "words", "words a second")
        for title, row in rows.items():
            ratio = row["rate"] / rows["Training spancat"]["rate"]
            print_row(title, f"{row['words']:,}", f"{row['rate']:,.0f} ({ratio:.1f}×)")

    def command(self) -> None:
        print_row("`fewner annotate`", "words", "seconds", "memory")
        for share in (4, 40):
            title = f"Input of {share} samples"
            row = self.once(title, partial(self._annotate, share))
            cells = (
                f"{row['words']:,}",
                f"{row['seconds']:.1f}",
                f"{row['memory']:.2f} GB",
            )
            print_row(title, *cells)

    def _sample(self, share: float, suffix: str) -> tuple[Path, int]:
        corpus = read_labelled(self.task / "train.jsonl.gz")
        records = list(first_words(corpus, round(share * self.words)))
        path = self.work / f"sample{suffix}"
        write_records(path, records, "docbin" if suffix == ".spacy" else "jsonl")
        return path, sum(len(split_into_words(record.text)) for record in records)

    def _rate(self, job: Callable[[Path], float], share: float) -> Figures:
        path, words = self._sample(share, ".spacy")
        return {"words": words, "rate": words / apart(job, path)}

    def _annotate(self, share: float) -> Figures:
        texts, words = self._sample(share, ".jsonl")
        arguments = self.work / "fewner", texts, "-o", self.work / "found.jsonl"
        start = time.perf_counter()
        run = subprocess.Popen(
            [sys.executable, "-m", "spacy_fewner", "annotate", *arguments]
        )
        _, status, usage = os.wait4(run.pid, 0)
        if status:
            sys.exit("`fewner annotate` failed.")
        memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        return {
            "words": words,
            "seconds": time.perf_counter() - start,
            "memory": memory,
        }


def apart(job: Callable[..., Any], *arguments: Any) -> Any:
    """Run it in another process. A child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def first_words(records: Iterable[Record], words: int) -> Iterator[Record]:
    for record in records:
        yield record
        if (words := words - len(split_into_words(record.text))) <= 0:
            return


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def peers_python(folder: Path) -> Path:
    python, stamp = folder / "bin" / "python", folder / "installed"
    if not stamp.exists():
        venv.create(folder, with_pip=True)
        wanted = Path(__file__).parent / "speed" / "peers.txt"
        subprocess.run([python, "-m", "pip", "install", "-qr", wanted], check=True)
        stamp.touch()
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("--words", type=int, default=2000, help="a sample's size")
    parser.add_argument("--output", type=Path, default=Path("results/speed"))
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    arguments = parser.parse_args()
    work = arguments.output.resolve()
    benchmark = Benchmark(arguments.task, work, arguments.encoder, arguments.words)
    print(
        f"{torch.get_num_threads()} threads, {torch.backends.cpu.get_cpu_capability()}"
    )
    benchmark.annotation(peers_python(work / "peers"))
    benchmark.training()
    benchmark.command()


if __name__ == "__main__":
    main()
