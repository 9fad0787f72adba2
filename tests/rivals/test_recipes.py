"""The rivals, and a user's own method, through the command line."""

import re

import pytest
import spacy
from rivals.recipes import FROM_DICTIONARY, FROM_EXAMPLES

from spacy_fewner.errors import InputError
from spacy_fewner.workflows.predicting import predict_records

from .. import weak
from ..support import CLASSIFIER, ROOT, marked, sentences, write_jsonl

CODE = ROOT / "scripts" / "rival_methods.py"
MODEL = f"components.{CLASSIFIER}.model"
QUICK = {"protobert", "bond"}


@pytest.fixture
def train(fewner, encoder, tmp_path):
    def run(recipe, *options, code=CODE, steps=3, status=0):
        if recipe in FROM_DICTIONARY:
            data = "--dictionary", weak.write_dictionary(tmp_path / "names.tsv")
            data += "--texts", write_jsonl(tmp_path / "texts.jsonl", weak.charters(150))
        else:
            data = "--examples", write_jsonl(tmp_path / "few.jsonl", sentences(40))
        given = "--code", code, "--config", recipe, "--encoder", encoder, *data
        output = "--output", tmp_path / "model"
        return fewner(
            "train", *given, "--steps", steps, *output, *options, status=status
        )

    return run


@pytest.fixture
def mine(tmp_path):
    page = (ROOT / "docs" / "adding-a-method.md").read_text("utf-8")
    path = tmp_path / "mine.py"
    path.write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    return path


def f1(nlp, records):
    right = total = 0
    for record, spans in predict_records(nlp, "sc", records):
        right += len({*record.spans} & {*spans})
        total += len(record.spans) + len(spans)
    return 2 * right / total


@pytest.mark.parametrize(
    "recipe",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
        for name in [*FROM_EXAMPLES, *FROM_DICTIONARY]
    ],
)
def test_a_rival_learns_and_its_saved_model_annotates(train, tmp_path, recipe):
    train(
        recipe, "--set", "training.optimizer.learn_rate.initial_rate=0.005", steps=100
    )
    nlp = spacy.load(tmp_path / "model")
    if recipe in FROM_EXAMPLES:
        assert f1(nlp, sentences(40, seed=1)) > 0.7
    else:
        listed = [marked(f"The mill at [{x}|LOC] was sold .") for x in weak.PLACES[::2]]
        assert f1(nlp, listed) > 0.5
    empty, word, long = nlp.pipe(["", "mill", "Eva sold a mill . " * 60])
    assert not empty.spans["sc"]
    assert len(word.spans["sc"]) <= 1
    assert all(0 <= score <= 1 for score in long.spans["sc"].attrs["scores"])


def test_the_documented_method_learns_and_takes_a_new_label(
    train, fewner, mine, tmp_path
):
    rate = "training.optimizer.learn_rate.initial_rate=0.01"
    options = f"{MODEL}.head.share=0.9", f"{MODEL}.tuning=frozen", rate
    train("sampled", *(f"--set={x}" for x in options), code=mine, steps=60)
    model, more = tmp_path / "model", tmp_path / "more"
    things = write_jsonl(tmp_path / "things.jsonl", [marked("Eva sold a [mill|THING]")])
    fewner("add-label", "--code", mine, model, "--examples", things, "--output", more)
    assert f1(spacy.load(model), sentences(20, seed=1)) > 0.7
    gold = write_jsonl(tmp_path / "gold.jsonl", sentences(5))
    assert "PERS" in fewner("evaluate", "--code", mine, model, gold).out
    own, added = spacy.load(more).get_pipe(CLASSIFIER).model.network.heads
    assert (type(own).__name__, own.share, added.labels) == ("Sampled", 0.9, ("THING",))


def test_the_config_alone_says_which_head_is_loaded(train, fewner, examples, tmp_path):
    train("ner-dp")
    model = tmp_path / "model"
    assert "rivals" not in (model / CLASSIFIER / "network.json").read_text("utf-8")
    config = (model / "config.cfg").read_text("utf-8")
    (model / "config.cfg").write_text(config.replace("ner-dp.v1", "iobp.v1"))
    with pytest.raises(InputError, match="do not fit the head"):
        spacy.load(model)
    (model / "config.cfg").write_text(config.replace("ner-dp.v1", "other.v1"))
    assert "--code" in fewner("evaluate", model, examples, status=1).err


def test_faults_in_code_and_settings_are_told_plainly(train, fewner, tmp_path):
    code = tmp_path / "broken.py"
    assert "no such Python file" in train("few-shot", code=code, status=1).err
    code.write_text("import torch\ntorch.nothing\n")
    assert "line 2: AttributeError" in train("few-shot", code=code, status=1).err
    setting = f"{MODEL}.head.levels=many"
    assert "levels" in train("iobp", "--set", setting, status=1).err
    config = tmp_path / "other.cfg"
    config.write_text(fewner("config", "iobp").out.replace("iobp.v1", "other.v1"))
    assert "registers it as --code" in fewner("config", config, status=1).err
