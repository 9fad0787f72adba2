"""What a model says of itself, and what it gives away."""

import json
import shutil

import pytest
import spacy
from spacy.cli.package import generate_readme
from spacy.cli.train import train as spacy_train

from spacy_fewner.workflows.card.facts import KEY, note_teacher
from spacy_fewner.workflows.config import load_recipe
from spacy_fewner.workflows.pipelines import save_pipeline
from spacy_fewner.workflows.sharing import create_sharing_callback

from ..support import CLASSIFIER, marked, sentences, write_jsonl
from ..weak import LISTED, write_dictionary

spacy.registry.callbacks.register("tests.Share.v1", func=create_sharing_callback)


@pytest.fixture
def private(encoder, tmp_path):
    """A folder whose name, like the words of its examples, must not be given away."""
    folder = tmp_path / "confidential"
    shutil.copytree(encoder, folder / "tiny-bert")
    records = [marked("[Zebedee|PERS] left"), marked("[Ana of [Rouen|LOC]|PERS] came")]
    write_jsonl(folder / "few.jsonl", records)
    return folder


@pytest.fixture
def train(fewner, private, tmp_path):
    def run(*options):
        inputs = "--examples", private / "few.jsonl", "--encoder", private / "tiny-bert"
        fewner("train", *inputs, "--steps", 4, "-o", tmp_path / "model", *options)
        return (tmp_path / "model" / "README.md").read_text("utf-8")

    return run


def secrets_in(folder):
    content = b"".join(x.read_bytes() for x in folder.rglob("*") if x.is_file())
    return [x for x in ("confidential", "zebedee") if x.encode() in content.lower()]


@pytest.mark.parametrize("recipe", ["few-shot", "shared-transformer"])
def test_a_model_has_a_card_and_no_path_or_training_word(
    train, private, tmp_path, recipe
):
    card = train("--config", recipe, "--dev", private / "few.jsonl", "--seed", 7)
    assert "In the span group `sc`: `LOC`, `PERS`\n" in card
    assert "Examples of 6 words: `LOC` 1, `PERS` 2\n" in card
    assert "The encoder `./tiny-bert`: not known here" in card
    assert "- No dictionary.\n- No example text" in card
    assert "`threshold=0.3`" in card
    assert "Seed 7, 4 steps" in card
    assert secrets_in(tmp_path / "model") == []


def test_a_folder_named_like_a_setting_changes_nothing(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("auto", "sc", "pytorch"):
        (tmp_path / name).mkdir()
    assert "`tuning=auto`" in train()
    assert (tmp_path / "model" / "config.cfg").read_text().count('"./') == 1


def test_the_card_owns_up_to_a_dictionary_and_to_a_vocabulary(train, private, tmp_path):
    card = train("--dictionary", write_dictionary(private / "names.tsv"))
    assert f"**The whole dictionary**, as plain text: {len(LISTED)} terms" in card
    config = load_recipe("few-shot")
    config["nlp"]["pipeline"].append("sentencizer")
    config["components"]["sentencizer"] = {"factory": "sentencizer"}
    config.to_disk(private / "own.cfg")
    assert "**Each word of the training text**" in train(
        "--config", private / "own.cfg"
    )
    assert secrets_in(tmp_path / "model") == ["zebedee"]


def test_dev_scores_are_shown_until_a_label_is_added(train, fewner, examples, tmp_path):
    dev = write_jsonl(tmp_path / "dev.jsonl", sentences(5, seed=1))
    card = train("--examples", examples, "--dev", dev, "--steps", 20)
    f = json.loads(fewner("evaluate", tmp_path / "model", dev, "--json").out)["f"]
    assert f"F1 {f:.1f} " in card
    label = "`a` <b>\n# c"
    things = tmp_path / "things.jsonl"
    things.write_text(json.dumps({"text": "a mill", "spans": [[2, 6, label]]}))
    fewner("add-label", tmp_path / "model", "--examples", things, "-o", tmp_path / "b")
    card = (tmp_path / "b" / "README.md").read_text("utf-8")
    assert "None are known" in card
    assert "- Later examples of `` `a` <b> # c ``\n" in card


def test_the_source_weights_bring_their_licence(model, tmp_path):
    nlp = spacy.load(model)
    encoder = "google-bert/bert-base-multilingual-cased"
    nlp.meta[KEY] = {"encoder": encoder, "source": "built-in"}
    save_pipeline(nlp, tmp_path / "model")
    meta = spacy.util.load_meta(tmp_path / "model" / "meta.json")
    assert meta["license"] == "Apache-2.0 AND CC-BY-SA-4.0"
    assert "Few-NERD" in (tmp_path / "model" / "README.md").read_text("utf-8")


def test_a_student_s_card_tells_of_its_teacher(train, tmp_path):
    train()
    teacher, student = (spacy.load(tmp_path / "model") for _ in range(2))
    note_teacher(student, teacher, words=1234)
    save_pipeline(student, tmp_path / "student")
    card = (tmp_path / "student" / "README.md").read_text("utf-8")
    assert "in 1,234 words of raw text" in card
    assert "trained from:\n  - Examples of 6 words" in card
    assert card.count("Examples of") == 1


def test_spacy_train_can_save_the_same_card_and_no_more(train, private, tmp_path):
    card = train()
    overrides = {
        "paths.train": str(private / "few.jsonl"),
        f"components.{CLASSIFIER}.model.encoder": str(private / "tiny-bert"),
        "training.before_to_disk": {"@callbacks": "tests.Share.v1"},
    }
    spacy_train(tmp_path / "model" / "config.cfg", tmp_path / "b", overrides=overrides)
    assert secrets_in(tmp_path / "b") == []
    readme = generate_readme(spacy.load(tmp_path / "b" / "model-last").meta)
    assert card.partition("## Trained from")[2] in readme
