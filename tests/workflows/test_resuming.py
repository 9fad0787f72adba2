"""A stopped training goes on where it was, and ends as an unbroken one does."""

import signal
import subprocess
import sys
import time

import pytest
import safetensors.torch
import spacy

from spacy_fewner.components import pu_trainer, resuming
from spacy_fewner.components.classifier import SpanPrototypeClassifier
from spacy_fewner.formats.locks import claim
from spacy_fewner.model.encoder import WordEncoder

from ..support import CLASSIFIER, sentences, write_jsonl
from ..weak import charters, write_dictionary

INTERRUPTED = 130


@pytest.fixture
def train(fewner, encoder, examples, tmp_path, monkeypatch):
    """Returns how many steps were really taken. It stops before step `stop_at`."""
    update, state = SpanPrototypeClassifier.update, {}

    def counted(self, batch, **settings):
        if batch and state["taken"] == state["stop_at"]:
            raise KeyboardInterrupt
        state["taken"] += bool(batch)
        return update(self, batch, **settings)

    monkeypatch.setattr(SpanPrototypeClassifier, "update", counted)
    monkeypatch.setattr(resuming, "_SECONDS_BETWEEN", 0)
    monkeypatch.setattr(resuming, "_SAVING_SHARE", float("inf"))

    def run(output, *options, stop_at=None, status=0):
        state.update(taken=0, stop_at=stop_at)
        common = ["--examples", examples, "--steps", 8, "-o", tmp_path / "out" / output]
        common += [] if "tok2vec" in options else ["--encoder", encoder]
        status = status if stop_at is None else INTERRUPTED
        run.last = fewner("train", *common, *options, status=status)
        return state["taken"]

    return run


def weights(folder):
    files = [*folder.glob(f"{CLASSIFIER}/*"), *folder.glob("t*/model")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--dev", "examples.jsonl"),
        ("--config", "sitner"),
        ("--config", "tok2vec"),
        ("--config", "shared-transformer"),
    ],
    ids=" ".join,
)
def test_the_same_command_resumes(train, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    # It draws a number at each step, which would put later batches in another order.
    flush = "spacy_transformers.layers.transformer_model.maybe_flush_pytorch_cache"
    monkeypatch.setattr(flush, lambda chance: None)
    assert train("unbroken", *options) == 9
    train("resumed", *options, stop_at=6)
    assert "The same command will go on" in train.last.err
    # The first step is taken again, and then the three that are left.
    assert train("resumed", *options) == 4
    assert "Resuming the training after step 6" in train.last.out
    assert weights(tmp_path / "out/resumed") == weights(tmp_path / "out/unbroken")
    assert names_in(tmp_path / "out") == {"unbroken", "resumed"}


def test_self_training_resumes_in_its_student(train, tmp_path):
    options = "--texts", write_jsonl(tmp_path / "raw.jsonl", sentences(20, seed=1))
    options += "--set", "components.pseudo_label_augmenter.steps=5"
    assert train("unbroken", *options) == 5 + 5 + 9
    train("resumed", *options, stop_at=5 + 3)
    assert train("resumed", *options) == 1 + 3 + 9
    assert weights(tmp_path / "out/resumed") == weights(tmp_path / "out/unbroken")


def test_a_dictionary_s_vectors_and_votes_are_kept(train, tmp_path, monkeypatch):
    options = "--texts", write_jsonl(tmp_path / "raw.jsonl", charters(60))
    options += "--dictionary", write_dictionary(tmp_path / "names.tsv")
    options += "--set", "components.pu_trainer.steps=5"
    train("unbroken", *options)
    train("resumed", *options, stop_at=0)
    monkeypatch.setattr(WordEncoder, "forward", None)
    monkeypatch.setattr(pu_trainer, "discover", None)
    train("resumed", *options)
    assert weights(tmp_path / "out/resumed") == weights(tmp_path / "out/unbroken")
    assert names_in(tmp_path / "out") == {"unbroken", "resumed"}


def test_other_settings_other_data_or_a_damaged_checkpoint_start_afresh(
    train, examples, tmp_path
):
    train("model", stop_at=6)
    assert train("model", "--seed", 1) == 9
    train("model", stop_at=6)
    write_jsonl(examples, sentences(20, seed=1))
    assert train("model") == 9
    train("model", stop_at=6)
    (checkpoint,) = tmp_path.glob("out/.*/*/training-1.safetensors")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    assert train("model") == 9
    assert names_in(tmp_path / "out") == {"model"}


def test_a_full_disk_costs_neither_the_earlier_model_nor_the_training(
    train, tmp_path, monkeypatch
):
    def fill_the_disk(tensors, path):
        if path.name == "network.safetensors":
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            save_file(tensors, path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    train("model", "--seed", 1)
    earlier, save_file = weights(tmp_path / "out/model"), safetensors.torch.save_file
    with monkeypatch.context() as patch:
        patch.setattr(safetensors.torch, "save_file", fill_the_disk)
        train("model", status=1)
    assert "free disk space" in train.last.err
    assert weights(tmp_path / "out/model") == earlier
    assert train("model") == 1
    assert weights(tmp_path / "out/model") != earlier
    assert names_in(tmp_path / "out") == {"model"}


def test_two_runs_do_not_train_one_folder(train, tmp_path):
    (tmp_path / "out").mkdir()
    with claim(tmp_path / "out" / ".model.progress"):
        train("model", status=1)
    assert "Another run is making" in train.last.err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_process_resumes(fewner, encoder, examples, tmp_path):
    arguments = ["train", "--examples", examples, "--encoder", encoder]
    arguments += ["--dev", examples, "--steps", "200", "-o", tmp_path / "out" / "model"]
    with subprocess.Popen([sys.executable, "-m", "spacy_fewner", *arguments]) as run:
        while not any(tmp_path.glob("out/.*/*/training-1.safetensors")):
            assert run.poll() is None
            time.sleep(0.05)
        run.kill()
    assert run.returncode == -signal.SIGKILL
    assert "Resuming the training" in fewner(*arguments).out
    assert spacy.load(tmp_path / "out/model").meta["performance"]["spans_sc_f"] > 0.8
    assert names_in(tmp_path / "out") == {"model"}
