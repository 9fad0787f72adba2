import json
import re

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from spacy_fewner.components import raw_text
from spacy_fewner.model.encoder import WordEncoder
from spacy_fewner.workflows.options import TrainingOptions
from spacy_fewner.workflows.train import train as train_model

from ..support import CLASSIFIER, found, marked, write_jsonl
from ..weak import LISTED, PEOPLE, PLACES, charters, write_dictionary

QUICK = "--steps", 2, "--set", "components.pu_trainer.steps=20"
CUPUL = "components.pu_trainer.cupul"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weak")
    write_dictionary(folder / "names.tsv")
    write_jsonl(folder / "texts.jsonl", [marked(r.text) for r in charters(900)])
    write_jsonl(folder / "test.jsonl", charters(150, seed=1))
    return folder


@pytest.fixture(scope="module")
def learnt(folder, encoder):
    options = TrainingOptions(
        dictionary=folder / "names.tsv",
        texts=folder / "texts.jsonl",
        encoder=str(encoder),
        steps=200,
    )
    train_model(options, folder / "model")
    return spacy.load(folder / "model")


@pytest.fixture
def train(fewner, folder, encoder, tmp_path):
    def run(*options, status=0, encoder=("--encoder", encoder)):
        inputs = "--dictionary", folder / "names.tsv", "--texts", folder / "texts.jsonl"
        output = "--output", tmp_path / "model"
        return fewner("train", *inputs, *encoder, *output, *options, status=status)

    return run


def weights(folder):
    return (folder / CLASSIFIER / "network.safetensors").read_bytes()


def score(fewner, model, folder, view="outer"):
    report = fewner("evaluate", model, folder / "test.jsonl", "--json").out
    return json.loads(report)[view]


def test_names_that_are_in_no_list_are_found(learnt, fewner, folder):
    assert score(fewner, folder / "model", folder)["f"] > 85
    doc = learnt(f"Then {PEOPLE[1]} went to {PLACES[1]} .")
    assert not doc.spans["dictionary"]
    assert found(doc) == {(PEOPLE[1], "PERS"), (PLACES[1], "LOC")}


@pytest.mark.parametrize("home", [PLACES[2], PLACES[3]], ids=["listed", "unlisted"])
def test_a_place_inside_a_name_that_is_in_no_list(learnt, home):
    name = f"{PEOPLE[1]} of {home}"
    assert not {name, PEOPLE[1]} & dict(LISTED).keys()
    assert found(learnt(f"{name} sold a mill .")) == {(name, "PERS"), (home, "LOC")}


def test_adjacent_names_stay_apart(learnt):
    doc = learnt(f"Then came {PEOPLE[1]} {PEOPLE[3]} .")
    assert found(doc) == {(PEOPLE[1], "PERS"), (PEOPLE[3], "PERS")}


def test_either_command_gives_the_model_and_a_cache_saves_encoding(
    train, folder, encoder, tmp_path, monkeypatch
):
    train(*QUICK, "--cache", tmp_path / "cache")
    monkeypatch.setattr(WordEncoder, "forward", None)
    paths = {"dictionary": folder / "names.tsv", "texts": folder / "texts.jsonl"}
    paths["cache"] = tmp_path / "cache"
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    overrides[f"components.{CLASSIFIER}.model.encoder"] = str(encoder)
    spacy_train(tmp_path / "model" / "config.cfg", tmp_path / "b", overrides=overrides)
    assert weights(tmp_path / "b" / "model-last") == weights(tmp_path / "model")


def test_estimates_are_printed_and_can_be_overridden(train):
    def printed(*settings):
        options = [x for s in settings for x in ("--set", f"components.pu_trainer.{s}")]
        return train("--steps", 2, *options).out

    out = printed()
    records = list({record.text: record for record in charters(900)}.values())
    words = [word for record in records for word in re.findall(r"\w+|\S", record.text)]
    priors = re.search(r"priors: LOC ([\d.]+), PERS ([\d.]+)", out).groups()
    named = sum(word in PEOPLE + PLACES for word in words) / len(words)
    assert named - 0.03 < sum(map(float, priors)) < named + 0.12
    out = printed("priors.LOC=0.05", "positive_weight=3", "threshold=-1", "steps=9")
    assert "priors: LOC 0.0500" in out
    assert "positive_weight: 3.0\n  threshold: -1.0\n  steps: 9\n" in out


def test_a_list_that_is_said_to_be_complete_is_not_added_to(train, tmp_path):
    train("--steps", 100, "--set", "components.pu_trainer.coverage=1")
    nlp = spacy.load(tmp_path / "model")
    texts = [f"Then {name} went to {PLACES[0]} ." for name in PEOPLE[:20]]
    is_found = [len(doc.spans["sc"]) == 2 for doc in nlp.pipe(texts)]
    assert all(is_found[::2])
    assert sum(is_found[1::2]) < 5


def test_examples_bring_a_label_of_their_own(train, tmp_path):
    records = [
        marked(f"[{PEOPLE[n]}|PERS] sold a [mill|THING] at [{PLACES[n]}|LOC] .")
        for n in range(3)
    ]
    train("--examples", write_jsonl(tmp_path / "few.jsonl", records), "--steps", 150)
    doc = spacy.load(tmp_path / "model")(f"{PEOPLE[9]} sold a mill .")
    assert found(doc) == {(PEOPLE[9], "PERS"), ("mill", "THING")}


def test_a_term_that_is_no_name_is_pointed_out(train, tmp_path):
    names = write_dictionary(tmp_path / "names.tsv", [*LISTED, ("sold", "LOC")])
    assert "is none): 'sold'" in train("--steps", 2, "--dictionary", names).out


def test_a_label_with_no_match_and_an_ambiguous_term(train, tmp_path):
    rows = [*LISTED, ("Москва", "CITY"), (PEOPLE[0], "LOC")]
    names = write_dictionary(tmp_path / "names.tsv", rows)
    out = train(*QUICK, "--dictionary", names).out
    assert re.search("No term of the label CITY matches.*Cyrillic", out)
    assert spacy.load(tmp_path / "model").get_pipe(CLASSIFIER).labels == ("LOC", "PERS")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dictionary", "swapped.tsv"], "swapped"),
        (["--dictionary", "short.tsv"], "takes at least 4"),
        (["--dictionary", "absent.tsv"], "absent.tsv: no such file"),
        (["--exclude", "all.txt"], "exclusion list"),
        (["--texts", "all.txt"], "Nearly every word"),
        (["--texts", "empty.txt"], "no text in it"),
        (["--examples", "lower.jsonl"], "'loc' is nearly 'LOC' (the dictionary)"),
        (["--config", "few-shot"], "no use for --dictionary"),
        (["--set", "components.pu_trainer.priors.loc=0.1"], "['loc']"),
        (["--set", "components.pu_trainer.priors.LOC=10"], "together below 1"),
        (["--set", "components.pu_trainer.prior=1"], "prior"),
        (["--set", "pu_trainer.steps=1"], "SECTION.NAME=VALUE"),
    ],
)
def test_bad_input_stops_before_training(
    train, tmp_path, monkeypatch, options, message
):
    monkeypatch.chdir(tmp_path)
    write_dictionary(tmp_path / "swapped.tsv", [row[::-1] for row in LISTED])
    write_dictionary(tmp_path / "short.tsv", LISTED[:2])
    (tmp_path / "all.txt").write_text("\n".join(term for term, _ in LISTED))
    write_jsonl(tmp_path / "lower.jsonl", [marked("to [Rouen|loc]")])
    (tmp_path / "empty.txt").write_text(" \n")
    run = train(*options, status=1)
    assert message in run.err
    assert "Encoding" not in run.err
    assert not (tmp_path / "model").exists()


def test_a_dictionary_alone_is_not_enough(fewner, folder, tmp_path):
    run = fewner(
        "train", "--dictionary", folder / "names.tsv", "-o", tmp_path, status=1
    )
    assert "--texts" in run.err


def test_without_raw_text_the_dictionary_is_only_matched(
    fewner, folder, encoder, examples, tmp_path
):
    inputs = "--dictionary", folder / "names.tsv", "--examples", examples
    run = fewner(
        "train", *inputs, "--encoder", encoder, "--steps", 2, "-o", tmp_path / "a"
    )
    assert "only with --texts" in run.out
    assert found(spacy.load(tmp_path / "a")(PLACES[0]), "dictionary") == {
        (PLACES[0], "LOC")
    }


def test_much_text_is_sampled_throughout_and_says_so(tmp_path, capsys):
    path = write_jsonl(tmp_path / "a.jsonl", [marked(f"{n} x") for n in range(1000)])
    numbers = [int(r.text.split()[0]) for r in raw_text.sample_raw_text(path, 200)]
    assert len(numbers) == 100
    assert numbers == sorted(numbers)
    assert 400 < sum(numbers) / 100 < 600
    assert "200 words is used, drawn from all 2,000" in capsys.readouterr().out


@pytest.mark.parametrize("recipe", ["cupul-xlmr", "cupul-stacked"])
def test_the_papers_recipes_find_unlisted_names(train, tmp_path, recipe):
    settings = [f"{CUPUL}.{x}" for x in ("voters=2", "voter_epochs=2", "stages=4")]
    settings += [f"{CUPUL}.{x}=0.005" for x in ("voter_rate", "rate")]
    settings += [f"{CUPUL}.self_training_epochs=1", "components.pu_trainer.steps=60"]
    # A tiny encoder, wholly tuned, learns the list by heart under a low weight.
    weight = "8" if recipe == "cupul-xlmr" else "null"
    settings += [f"components.pu_trainer.positive_weight={weight}"]
    keywords = {}
    if recipe == "cupul-stacked":
        model = f"components.{CLASSIFIER}.model"
        settings += [f"{model}.characters=150000", f"{model}.hidden=32"]
        settings += [f"{CUPUL}.batch_size=16"]
        keywords["encoder"] = ()
    options = [x for setting in settings for x in ("--set", setting)]
    train("--config", recipe, *options, **keywords)
    nlp = spacy.load(tmp_path / "model")
    unlisted = zip(PEOPLE[1::2], PLACES[1::2], strict=False)
    hits = [
        {(person, "PERS"), (place, "LOC")}
        == found(nlp(f"Then {person} went to {place} ."))
        for person, place in unlisted
    ]
    assert sum(hits) > len(hits) / 2
    assert not found(nlp(""))


def test_stacked_embeddings_with_a_crf_learn_from_examples(fewner, folder, tmp_path):
    model = f"components.{CLASSIFIER}.model"
    options = "--set", f"{model}.characters=60000", "--set", f"{model}.hidden=32"
    options += "--examples", folder / "test.jsonl", "--steps", 200, "-o", tmp_path
    assert (
        "A tagger is flat" in fewner("train", "--config", "stacked-crf", *options).out
    )
    assert score(fewner, tmp_path, folder, "flat")["f"] > 90
