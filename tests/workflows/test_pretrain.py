import json
import shutil

import pytest
import safetensors.torch
import spacy

from spacy_fewner.model import source as source_module
from spacy_fewner.supervision.source import training
from spacy_fewner.supervision.source.learner import SourceLearner

from ..support import CLASSIFIER, read_jsonl, sentences, write_jsonl
from ..weak import charters


@pytest.fixture
def pretrain(fewner, encoder, tmp_path):
    corpus = write_jsonl(tmp_path / "source.jsonl", sentences(100))

    def run(name, words, *options, **status):
        common = "pretrain", corpus, "--encoder", encoder, "--words", words
        return fewner(*common, "-o", tmp_path / name, *options, **status)

    return run


@pytest.fixture
def train(fewner, encoder, examples, tmp_path):
    def run(*options, **status):
        common = "train", "--examples", examples, "--encoder", encoder, "--steps", 1
        return fewner(*common, "-o", tmp_path / "model", *options, **status)

    return run


@pytest.mark.parametrize("kind", [(), ("--ways", 2, "--shots", 8)])
def test_source_weights_give_a_head_start(
    pretrain, train, fewner, examples, tmp_path, kind
):
    def score(*options):
        train(*options)
        return json.loads(
            fewner("evaluate", tmp_path / "model", examples, "--json").out
        )["f"]

    pretrain("w.safetensors", 30_000, *kind)
    assert score("--source", "none") < 20
    assert score("--source", tmp_path / "w.safetensors") > 60
    (tmp_path / "w.safetensors").unlink()
    assert spacy.load(tmp_path / "model").get_pipe(CLASSIFIER).model.is_frozen
    assert str(tmp_path) not in (tmp_path / "model" / "config.cfg").read_text()


def test_an_interrupted_run_resumes_to_the_same_weights(
    pretrain, tmp_path, monkeypatch
):
    partial = "--partial", write_jsonl(tmp_path / "partial.jsonl", charters(20))
    monkeypatch.setattr(training, "_CHECKPOINT_STEPS", 3)
    pretrain("whole.safetensors", 2000, *partial)
    loss, steps = SourceLearner.loss, []

    def interrupt(learner, step):
        steps.append(step)
        if len(steps) == 5:
            raise OSError("The disk is full")
        return loss(learner, step)

    monkeypatch.setattr(SourceLearner, "loss", interrupt)
    pretrain("w.safetensors", 2000, *partial, status=1)
    assert "Resuming after step 3" in pretrain("w.safetensors", 2000, *partial).out
    whole, resumed = (tmp_path / f"{x}.safetensors" for x in ("whole", "w"))
    assert whole.read_bytes() == resumed.read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_weights_that_do_not_fit(pretrain, train, encoder, tmp_path):
    assert "starts without any" in train().out
    pretrain("w.safetensors", 300)
    source = "--source", tmp_path / "w.safetensors"
    deeper = "--set", f"components.{CLASSIFIER}.model.depth=1.0"
    assert "another depth" in train(*source, *deeper, status=1).err
    other = shutil.copytree(encoder, tmp_path / "other")
    train(*source, "--encoder", other)
    weights = safetensors.torch.load((other / "model.safetensors").read_bytes())
    weights["bert.embeddings.LayerNorm.bias"] += 1
    safetensors.torch.save_file(weights, other / "model.safetensors")
    assert "another encoder" in train(*source, "--encoder", other, status=1).err
    source[1].write_bytes(source[1].read_bytes()[:100])
    assert "damaged" in train(*source, status=1).err


def test_descriptions_move_their_own_prototypes(pretrain, train, tmp_path):
    def prototypes(*rows):
        table = tmp_path / "labels.csv"
        table.write_text("Our labels\n\nLabel;Description\n" + "\n".join(rows))
        train("--source", tmp_path / "w.safetensors", "--descriptions", table)
        network = spacy.load(tmp_path / "model").get_pipe(CLASSIFIER).model.network
        return network.heads[0].prototypes

    pretrain("w.safetensors", 3000)
    first = prototypes("loc;Paris", "PERS;Ana")
    moved = (prototypes("LOC;Tours", "PERS;Ana") - first).norm(dim=1).tolist()
    assert moved[0] > 3 * moved[1]
    (tmp_path / "labels.csv").write_text("label,name\nPLACE,town\n")
    error = train("--descriptions", tmp_path / "labels.csv", status=1).err
    assert "line 2: the label 'PLACE' is not among ['LOC', 'PERS']" in error


def test_the_built_in_weights_are_small_and_have_a_card():
    path = source_module.source_file(source_module.BUILT_IN)
    assert path.stat().st_size <= 12_000_000
    assert "CC BY-SA 4.0" in path.with_name("README.md").read_text("utf-8")


def test_sample_splits_a_corpus(fewner, examples, tmp_path):
    few, rest = tmp_path / "few.jsonl", tmp_path / "rest.jsonl"
    fewner("sample", examples, "--shots", 2, "-o", few, "--rest", rest)
    labels = [span["label"] for row in read_jsonl(few) for span in row["spans"]]
    assert min(labels.count("LOC"), labels.count("PERS")) >= 2
    assert len(read_jsonl(few)) <= 4
    parts = read_jsonl(few) + read_jsonl(rest)
    assert sorted(row["text"] for row in parts) == sorted(
        {row["text"] for row in read_jsonl(examples)}
    )
    assert "fewer than 99" in fewner("sample", examples, "--shots", 99, "-o", few).out
    assert "also an input" in fewner("sample", few, "-o", few, status=1).err
