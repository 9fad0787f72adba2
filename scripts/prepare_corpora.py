"""Build few-shot tasks and source corpora from what `spacy project assets` fetched.

python scripts/prepare_corpora.py fewshot|source [ASSETS] [OUTPUT] [--only NAME ...]

The tasks are drawn as the benchmark's were, but are not the very same draws.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from spacy_fewner.formats.notes import Notes
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Record
from spacy_fewner.supervision.shots import draw_shots
from spacy_fewner.supervision.splitting import split_record

SPLITS = ("train", "dev", "test")
SENTENCE_WORDS = 48
SUPPORT_SETS = 5
# As in the papers, GENIA's rarest types are left out.
GENIA_LEAST_MENTIONS = 50
# For each task: its asset, and the files of a split within it.
TASKS = {
    "germeval": ("germeval2014/GermEval2014.zip", "**/germ.{}.iob2"),
    "nerel": ("nerel_v1.1.tar.gz", "**/NEREL-v1.1/{}"),
    "hebrew": ("nemo_hebrew", "**/*_{}.bmes"),
    "genia": ("genia/data/GENIAcorpus3.02.tgz", "**/GENIAcorpus3.02.xml"),
}
SOURCES = {
    **{
        f"crossner_{domain}": (f"crossner_{domain}", "**/*.txt")
        for domain in ("ai", "literature", "music", "politics", "science")
    },
    "fewnerd_dev": ("fewnerd_inter", "**/dev.txt"),
    "fewnerd_test": ("fewnerd_inter", "**/test.txt"),
    "litbank": ("litbank.tar.gz", "**/entities/tsv"),
    "multiconer2_en": ("multiconer2_en", "**/*.conll"),
    "newseye_fr": ("newseye_fr", "**/*.tsv"),
    "newseye_sv": ("newseye_sv", "**/*.tsv"),
    "wikigold": ("wikigold", "**/[tv][rea]*.txt"),
}


def read_asset(asset: Path, pattern: str) -> list[Record]:
    with tempfile.TemporaryDirectory() as work:
        folder = asset if asset.is_dir() else Path(work)
        if asset.is_file():
            # No member of a tar archive may land outside the folder.
            safely = {} if asset.suffix == ".zip" else {"filter": "data"}
            shutil.unpack_archive(asset, work, **safely)  # type: ignore[arg-type]
        if not (paths := sorted(folder.glob(pattern))):
            raise SystemExit(f"{asset} has no {pattern}. Run `spacy project assets`.")
        notes = Notes()
        records = [x for path in paths for x in read_labelled(path, notes=notes)]
    for kind, places in notes.items():
        print(f"{asset.name}: {kind} ({len(places):,})")
    return records


def sentences(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        yield from split_record(replace(record, fields={}), max_words=SENTENCE_WORDS)


def split_genia(records: list[Record]) -> dict[str, list[Record]]:
    """GENIA has no splits, so a tenth of its abstracts goes to dev and to test."""
    counts = Counter(span.label for record in records for span in record.spans)
    kept = {label for label, n in counts.items() if n >= GENIA_LEAST_MENTIONS}
    records = [
        replace(record, spans=tuple(s for s in record.spans if s.label in kept))
        for record in records
    ]
    by_number = groupby(records, lambda record: record.fields["<bibliomisc>"])
    abstracts = list({number: list(own) for number, own in by_number}.values())
    random.Random(0).shuffle(abstracts)
    tenth = len(abstracts) // 10
    parts = abstracts[2 * tenth :], abstracts[:tenth], abstracts[tenth : 2 * tenth]
    return {
        split: [record for abstract in part for record in abstract]
        for split, part in zip(SPLITS, parts, strict=True)
    }


def build_task(name: str, assets: Path, output: Path) -> None:
    asset, pattern = TASKS[name]
    if name == "genia":
        splits = split_genia(read_asset(assets / asset, pattern))
    else:
        splits = {x: read_asset(assets / asset, pattern.format(x)) for x in SPLITS}
    train = list(sentences(splits["train"]))
    files = {"train.jsonl.gz": train}
    for split in SPLITS[1:]:
        files[f"{split}.jsonl"] = gold = list(sentences(splits[split]))
        files[f"{split}-texts.jsonl"] = [Record(x.text, complete=False) for x in gold]
    for shots in (1, 5):
        for seed in range(SUPPORT_SETS):
            chosen = draw_shots(train, shots, seed)
            files[f"{shots}shot-{seed}.jsonl"] = [train[index] for index in chosen]
    for file, records in files.items():
        write_records(output / name / file, records, "jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["fewshot", "source"])
    parser.add_argument("assets", type=Path, nargs="?", default=Path("assets/corpora"))
    parser.add_argument("output", type=Path, nargs="?", default=Path("corpus"))
    parser.add_argument("--only", nargs="+", choices=[*TASKS, *SOURCES])
    arguments = parser.parse_args()
    output = arguments.output / arguments.kind
    for name in TASKS if arguments.kind == "fewshot" else SOURCES:
        if arguments.only and name not in arguments.only:
            continue
        if name in TASKS:
            build_task(name, arguments.assets, output)
        else:
            records = read_asset(arguments.assets / SOURCES[name][0], SOURCES[name][1])
            write_records(output / f"{name}.jsonl.gz", records, "jsonl")
        print(f"Wrote {name} in {output}")


if __name__ == "__main__":
    main()
