import json

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from spacy_fewner.components import rounds
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.supervision.pseudo.selection import Opinion

from ..support import CLASSIFIER, sentences, write_jsonl
from ..weak import charters, write_dictionary

AUGMENTER = "components.pseudo_label_augmenter"
RAW = sentences(120, seed=1)
# The tiny encoder learns more slowly than a real one, but from shorter batches.
QUICK = [
    f"{AUGMENTER}.learn_rate=0.005",
    "training.optimizer.learn_rate.initial_rate=0.005",
    "training.batcher.words=96",
]


@pytest.fixture
def train(fewner, encoder, tmp_path):
    examples = write_jsonl(tmp_path / "few.jsonl", sentences(30))
    texts = write_jsonl(tmp_path / "raw.jsonl", RAW)

    def run(*options, settings=(), **status):
        changes = [x for setting in (*QUICK, *settings) for x in ("--set", setting)]
        inputs = "--examples", examples, "--texts", texts, "--encoder", encoder
        output = "-o", tmp_path / "model"
        return fewner("train", *inputs, *output, *changes, *options, **status)

    run.f1 = lambda: json.loads(
        fewner("evaluate", tmp_path / "model", texts, "--json").out
    )["f"]
    return run


def precision(path):
    gold = {record.text: record.spans for record in RAW}
    verdicts = [s in gold[r.text] for r in read_labelled(path) for s in r.spans]
    return sum(verdicts) / len(verdicts), len(verdicts)


@pytest.mark.parametrize("recipe", ["self-training", "sitner"])
def test_a_student_learns_and_its_pseudo_labels_are_shown(train, tmp_path, recipe):
    export = tmp_path / "pseudo.jsonl"
    out = train("--config", recipe, "--pseudo-labels", export).out
    share, count = precision(export)
    assert share > 0.85
    assert count > 40
    assert f"Round 1: {count} pseudo-labels (LOC " in out
    assert not any(record.complete for record in read_labelled(export))
    assert train.f1() > 85
    doc = spacy.load(tmp_path / "model")("Then Ana went to Paris .")
    assert list(doc.spans) == ["sc"]


@pytest.mark.parametrize("judge", ["examples", "dev texts"])
def test_a_round_that_does_harm_is_undone(train, tmp_path, monkeypatch, judge):
    def call_every_word_a_place(head, texts, encode, confidence):
        words = (range(len(text.words)) for text in texts)
        spans = [[ScoredSpan(i, i + 1, "LOC", 1.0) for i in own] for own in words]
        return [Opinion(own, [], dict.fromkeys(own, 1.0)) for own in spans]

    monkeypatch.setattr(rounds, "ask_teacher", call_every_word_a_place)
    export = tmp_path / "pseudo.jsonl"
    dev = ("--dev", tmp_path / "raw.jsonl") if judge == "dev texts" else ()
    out = train("--pseudo-labels", export, *dev).out
    assert f"Round 1 is undone: it took F1 on the {judge}" in out
    assert not any(record.spans for record in read_labelled(export))
    assert train.f1() > 85


def test_sitner_s_classifier_needs_no_raw_text(fewner, encoder, examples, tmp_path):
    inputs = "--examples", examples, "--encoder", encoder, "--config", "sitner"
    run = fewner("train", *inputs, "--steps", 2, "-o", tmp_path / "model")
    assert "self-training is left out" in run.out
    assert spacy.load(tmp_path / "model").pipe_names == [CLASSIFIER]


def test_spacy_train_gives_the_same_model(train, encoder, tmp_path):
    settings = f"{AUGMENTER}.steps=6", f"{AUGMENTER}.rounds=2"
    train("--steps", 4, settings=settings)
    paths = {"train": tmp_path / "few.jsonl", "texts": tmp_path / "raw.jsonl"}
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    overrides[f"components.{CLASSIFIER}.model.encoder"] = str(encoder)
    spacy_train(tmp_path / "model" / "config.cfg", tmp_path / "b", overrides=overrides)
    first, second = (
        (tmp_path / folder / CLASSIFIER / "network.safetensors").read_bytes()
        for folder in ("model", "b/model-last")
    )
    assert first == second


def test_it_builds_on_a_dictionary(fewner, encoder, tmp_path):
    texts = write_jsonl(tmp_path / "texts.jsonl", charters(300))
    names = write_dictionary(tmp_path / "names.tsv")
    inputs = "--dictionary", names, "--texts", texts, "--encoder", encoder
    recipe = "--config", "dictionary-self-training", "--steps", 60
    quick = "--set", f"{AUGMENTER}.steps=60"
    out = fewner("train", *inputs, *recipe, *quick, "-o", tmp_path / "model").out
    assert "Round 1: " in out
    assert "undone" not in out
    report = json.loads(fewner("evaluate", tmp_path / "model", texts, "--json").out)
    assert report["f"] > 75


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--config", "few-shot"), "no use for --texts"),
        (("--set", f"{AUGMENTER}.rounds=0"), "must be above 0"),
        (("--pseudo-labels", "raw.jsonl"), "also an input"),
    ],
)
def test_refusals(train, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    assert message in train(*options, status=1).err
