"""Make the tiny saved pipelines that every later release must open.

    python -m tests.saved.make [KIND ...]

Once a format is released, its folder is never made again. For a new kind of pipeline,
add its commands to KINDS.
"""

import json
import shlex
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile, ZipInfo

import spacy
import torch
from transformers import BertConfig, BertForMaskedLM

from spacy_fewner.cli.main import app
from spacy_fewner.formats.versions import FORMAT_VERSION
from spacy_fewner.workflows.pipelines import save_pipeline

from ..support import CLASSIFIER, marked, save_tiny_encoder, sentences, write_jsonl
from ..weak import charters, write_dictionary

FOLDER = Path(__file__).parent
CURRENT = FOLDER / f"format-{FORMAT_VERSION}"
MODEL = f"--set components.{CLASSIFIER}.model"
TOK2VEC = "--set components.tok2vec.model"
WINDOWS = "--set components.transformer.model.get_spans"
FAST = "--steps 150 --set training.optimizer.learn_rate.initial_rate=0.01"
FEW = f"train --examples few.jsonl {FAST}"
# The commands of each kind. The last one writes the folder `model`.
KINDS = {
    "few-shot": [f"{FEW} --encoder encoder -o model"],
    "added-label": [
        f"{FEW} --encoder encoder {MODEL}.enrich=false -o first",
        "add-label first --examples things.jsonl -o model",
    ],
    "dictionary": [
        f"train --dictionary names.tsv --texts raw.jsonl {FAST} --encoder encoder "
        f"{MODEL}.reader=16 --set components.pu_trainer.steps=40 -o model"
    ],
    "distilled": [
        f"{FEW} --dictionary names.tsv --encoder encoder -o first",
        "distill first --texts few.jsonl --steps 150 -o model",
    ],
    "sitner": [
        f"{FEW} --texts few.jsonl --config sitner --encoder encoder "
        "--set components.pseudo_label_augmenter.steps=20 -o model"
    ],
    "shared-transformer": [
        f"{FEW} --config shared-transformer --encoder encoder "
        f"{WINDOWS}.window=8 {WINDOWS}.stride=6 {MODEL}.head_rate=1 -o model"
    ],
    "tok2vec": [
        f"{FEW} --config tok2vec {MODEL}.tok2vec.width=16 {TOK2VEC}.width=16 "
        f"{TOK2VEC}.depth=1 {TOK2VEC}.embed_size=100 -o model"
    ],
    "transformer-tagger": [
        f"{FEW} --config cupul-xlmr --dictionary names.tsv --texts raw.jsonl "
        "--encoder encoder --set components.pu_trainer.steps=20 --steps 1 "
        + "".join(
            f"--set components.pu_trainer.cupul.{setting} "
            for setting in ("voters=2", "voter_rate=0.01", "stages=6", "rate=0.01")
        )
        + "-o model"
    ],
    "stacked-tagger": [
        f"{FEW} --config stacked-crf {MODEL}.characters=20000 {MODEL}.hidden=8 -o model"
    ],
}
TEXTS = [record.text for record in (*sentences(5, seed=1), *charters(4, seed=1))]
TEXTS += ["", "Zoë of\r\n北京 sold a mill"]


def unpacked(archive, folder):
    with ZipFile(archive) as file:
        file.extractall(folder)
    return folder / "model"


def load(folder):
    """In float32, so that all processors give the same scores but for rounding."""
    model = spacy.util.load_config(folder / "config.cfg")["components"][CLASSIFIER]
    exact = {f"components.{CLASSIFIER}.model.precision": "float32"}
    return spacy.load(folder, config=exact if "precision" in model["model"] else {})


def described(doc):
    """The spans of each group, and the classifier's scores."""
    return {
        "text": doc.text,
        "spans": {
            key: [[s.start_char, s.end_char, s.label_, s.kb_id_] for s in group]
            for key, group in doc.spans.items()
        },
        "scores": [round(float(x), 5) for x in doc.spans["sc"].attrs["scores"]],
    }


def write_inputs():
    save_tiny_encoder(Path("encoder"))
    config = BertConfig.from_pretrained("encoder", hidden_size=16, intermediate_size=16)
    BertForMaskedLM(config).save_pretrained("encoder")
    write_jsonl(Path("few.jsonl"), sentences(30))
    write_jsonl(Path("raw.jsonl"), charters(200))
    write_jsonl(Path("things.jsonl"), [marked("Ana sold a [mill|THING] .")])
    write_dictionary(Path("names.tsv"))


@torch.no_grad()
def coarsen(nlp):
    """Round large tables to a few values, which makes megabytes zip to kilobytes."""
    for weights in nlp.get_pipe(CLASSIFIER).model.network.parameters():
        if weights.numel() > 10_000 and (step := 3 * weights.std()):
            weights.copy_((weights / step).round() * step + 0)


def make(kind):
    for command in KINDS[kind]:
        app(shlex.split(command), standalone_mode=False)
    nlp = load(Path("model"))
    coarsen(nlp)
    save_pipeline(nlp, Path("model"))
    expected = list(map(described, load(Path("model")).pipe(TEXTS)))
    assert sum(len(text["scores"]) for text in expected) > 4, f"{kind} learnt nothing"
    target = CURRENT / f"{kind}.zip"
    target.parent.mkdir(exist_ok=True)
    with ZipFile(target, "w") as archive:
        for file in sorted(filter(Path.is_file, Path("model").rglob("*"))):
            archive.writestr(ZipInfo(file.as_posix()), file.read_bytes(), ZIP_LZMA)
    lines = (json.dumps(text, ensure_ascii=False) + "\n" for text in expected)
    target.with_suffix(".jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as work, chdir(work):
        write_inputs()
        for kind in sys.argv[1:] or KINDS:
            make(kind)
