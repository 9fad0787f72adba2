import json
import signal
import subprocess
import sys

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from thinc.compat import has_cupy

from spacy_fewner.workflows.config import recipe_names

from ..support import CLASSIFIER, PEOPLE, ROOT, found, marked, sentences, write_jsonl


@pytest.fixture
def train(fewner, encoder, examples, tmp_path):
    def run(*options, status=0):
        defaults = "--examples", examples, "--encoder", encoder, "--steps", 4
        output = "--output", tmp_path / "model"
        return fewner("train", *defaults, *output, *options, status=status)

    return run


def weights(folder):
    return (folder / CLASSIFIER / "network.safetensors").read_bytes()


def test_a_seed_gives_one_model_by_either_command(train, encoder, examples, tmp_path):
    train("--seed", 1)
    other_seed = weights(tmp_path / "model")
    train()
    config, paths = tmp_path / "model" / "config.cfg", {"paths.train": str(examples)}
    paths[f"components.{CLASSIFIER}.model.encoder"] = str(encoder)
    spacy_train(config, tmp_path / "spacy", overrides=paths)
    assert weights(tmp_path / "spacy" / "model-last") == weights(tmp_path / "model")
    assert weights(tmp_path / "model") != other_seed


def test_a_saved_config_trains_the_same_model_again(
    fewner, encoder, examples, tmp_path
):
    common = "train", "--examples", examples, "--encoder", encoder
    fewner(*common, "-o", tmp_path / "a")
    fewner(*common, "--config", tmp_path / "a" / "config.cfg", "-o", tmp_path / "b")
    assert weights(tmp_path / "a") == weights(tmp_path / "b")


@pytest.mark.parametrize("recipe", ["few-shot", "shared-transformer", "tok2vec"])
def test_each_config_learns(fewner, encoder, examples, tmp_path, recipe):
    options = ["--config", ROOT / "configs" / f"{recipe}.cfg", "--steps", 200]
    options += [] if recipe == "tok2vec" else ["--encoder", encoder]
    fewner("train", "--examples", examples, "-o", tmp_path / "model", *options)
    report = fewner("evaluate", tmp_path / "model", examples, "--json").out
    assert json.loads(report)["f"] > 80
    doc = spacy.load(tmp_path / "model")("Ana")
    assert doc.tensor is None or doc.tensor.size == 0
    assert not any(doc.user_data.values())


@pytest.mark.parametrize("recipe", recipe_names())
def test_the_configs_are_generated_from_the_recipes(fewner, recipe):
    saved = (ROOT / "configs" / f"{recipe}.cfg").read_text("utf-8")
    assert fewner("config", recipe).out == saved


def test_another_key_is_scored_on_dev(train, examples, tmp_path):
    run = train("--spans-key", "names", "--dev", examples, "--steps", 200, "--ents")
    assert "spans_names_f" in run.out
    nlp = spacy.load(tmp_path / "model")
    assert nlp.meta["performance"]["spans_names_f"] > 0.8
    assert nlp.config["training"]["score_weights"]["spans_names_f"] == 1
    doc = nlp("Then Ana went to Paris .")
    assert ("Paris", "LOC") in found(doc, "names")
    assert doc.ents


@pytest.mark.parametrize("lang", ["fr", "zh", "ja"])
def test_a_language_needs_no_tokenizer_of_its_own(train, tmp_path, lang):
    train("--lang", lang)
    assert spacy.load(tmp_path / "model").lang == lang


def test_a_saved_model_names_no_training_file_and_can_resume(train, tmp_path):
    odd = write_jsonl(tmp_path / "costs ${5} 100%.jsonl", sentences(5))
    train("--examples", odd)
    assert "costs" not in (tmp_path / "model" / "config.cfg").read_text()
    assert spacy.load(tmp_path / "model").resume_training() is not None


def test_options_explain_each_input(train, fewner, tmp_path):
    (tmp_path / "a.xml").write_text("<TEI><p><who>Ana</who> left</p></TEI>")
    rows = (f"{name};PERS\n" for name in PEOPLE)
    (tmp_path / "names.csv").write_text("".join(["Wer ($);Art\n", *rows]))
    rows = (f"{i},{record.text}\n" for i, record in enumerate(sentences(30)))
    (tmp_path / "texts.csv").write_text("".join(["Nr,Brief\n", *rows]))
    inputs = ["--examples", tmp_path / "a.xml", "--element", "PERS=who"]
    inputs += ["--texts", tmp_path / "texts.csv", "--column", "text=Brief"]
    inputs += ["--dictionary", tmp_path / "names.csv", "--column", "term=Wer ($)"]
    inputs += ["--column", "label=Art"]
    found = json.loads(fewner("check", *inputs, "--json").out)
    assert found["examples"]["spans"] == 1
    assert found["dictionary"]["labels"]["PERS"]["seen"] == len(PEOPLE)
    inputs += ["--dev", tmp_path / "a.xml", "--config", "dictionary-self-training"]
    for component in ("pu_trainer", "pseudo_label_augmenter"):
        inputs += ["--set", f"components.{component}.steps=2"]
    out = train(*inputs).out
    assert f"{len(PEOPLE)} terms match" in out
    assert "Learning from 1 spans" in out
    assert spacy.load(tmp_path / "model").get_pipe(CLASSIFIER).labels == ("PERS",)


def test_unusable_spans_are_printed(train, tmp_path):
    records = [marked("[Ana|PERS]"), marked("[Paris|LOC]ians")]
    out = train("--examples", write_jsonl(tmp_path / "a.jsonl", records)).out
    assert "Recall ceiling: 50.0%" in out
    assert "a.jsonl, line 2: 'Paris' (LOC) is not used" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--examples", "broken.jsonl"], "broken.jsonl, line 1: broken JSON"),
        (["--dev", "broken.jsonl"], "broken.jsonl, line 1: broken JSON"),
        (["--examples", "bare.jsonl"], "bare.jsonl: no spans"),
        (["--examples", "mixed.jsonl"], "line 2: the label 'Loc' is nearly 'LOC'"),
        (["--examples", "absent.jsonl"], "absent.jsonl: no such file"),
        (["--encoder", "./absent"], "Cannot load the encoder './absent'"),
        (["--encoder", "./absent", "--config", "shared-transformer"], "Cannot load"),
        (["--lang", "klingon"], "no language 'klingon'"),
        (["--config", "absent"], "neither a config file nor a recipe"),
        (["--config", "broken.jsonl"], "broken.jsonl: "),
        (["--config", "typo.cfg"], "treshold"),
        (["--config", "deep.cfg"], "depth is 8"),
        (["--output", "."], "not part of a model"),
    ],
)
def test_bad_input_stops_before_training(
    train, tmp_path, monkeypatch, options, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.jsonl").write_text("{text}")
    write_jsonl(tmp_path / "bare.jsonl", [marked("Nothing")])
    write_jsonl(tmp_path / "mixed.jsonl", [marked("[A|LOC]"), marked("[B|Loc]")])
    config = (ROOT / "configs" / "few-shot.cfg").read_text()
    (tmp_path / "typo.cfg").write_text(config.replace("threshold =", "treshold ="))
    (tmp_path / "deep.cfg").write_text(config.replace("depth = 0.67", "depth = 8"))
    (tmp_path / "model").mkdir()
    run = train(*options, status=1)
    assert message in run.err
    assert "Training:" not in run.err
    assert not list((tmp_path / "model").iterdir())


@pytest.mark.skipif(has_cupy or sys.platform == "darwin", reason="CuPy is not missing")
def test_a_gpu_without_cupy_gives_the_remedy(train):
    assert "gpu extra" in train("--gpu-id", 0, status=1).err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_earlier_model(
    train, encoder, examples, tmp_path, stop
):
    train()
    before = weights(tmp_path / "model")
    command = [sys.executable, "-m", "spacy_fewner", "train", "--steps", "1000000"]
    command += ["--examples", examples, "--encoder", encoder, "-o", tmp_path / "model"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert b"Learning from" in run.stdout.readline()
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode != 0
    assert weights(tmp_path / "model") == before
    assert {path.name for path in tmp_path.iterdir()} == {"examples.jsonl", "model"}


def test_add_label_saves_a_model_with_all_labels(fewner, model, tmp_path):
    things = write_jsonl(tmp_path / "things.jsonl", [marked("Ana sold a [mill|THING]")])
    fewner("add-label", model, "--examples", things, "-o", tmp_path / "more")
    labels = spacy.load(tmp_path / "more").get_pipe(CLASSIFIER).labels
    assert labels == ("LOC", "PERS", "THING")
