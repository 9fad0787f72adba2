import pytest
import spacy
import torch
from thinc.compat import has_cupy_gpu

from ..support import CLASSIFIER, fit, found, sentences, write_jsonl
from ..weak import charters, write_dictionary

pytestmark = pytest.mark.skipif(
    not (has_cupy_gpu and torch.cuda.is_available()), reason="needs a GPU and CuPy"
)
TEXT = "Eva of Rouen sold a mill ."
SPANS = {("Eva of Rouen", "PERS"), ("Rouen", "LOC")}


@pytest.fixture(autouse=True)
def gpu():
    spacy.require_gpu()
    yield
    spacy.require_cpu()


def test_a_model_trained_on_the_gpu_runs_there_and_on_the_processor(encoder, tmp_path):
    nlp = fit(encoder, sentences(60), steps=200, model={"precision": "auto"})
    network = nlp.get_pipe(CLASSIFIER).model.network
    assert all(parameter.is_cuda for parameter in network.parameters())
    assert found(nlp(TEXT)) == SPANS
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    assert found(spacy.load(tmp_path)(TEXT)) == SPANS


def test_the_commands_take_a_gpu(fewner, encoder, examples, tmp_path):
    options = "--encoder", encoder, "--steps", 300, "--gpu-id", 0
    fewner("train", "--examples", examples, "-o", tmp_path / "m", *options)
    assert '"LOC"' in fewner("annotate", tmp_path / "m", examples, "--gpu-id", 0).out


@pytest.mark.parametrize("recipe", ["dictionary", "cupul-xlmr", "cupul-stacked"])
def test_a_dictionary_trains_on_the_gpu(fewner, encoder, tmp_path, recipe):
    texts = write_jsonl(tmp_path / "texts.jsonl", charters(300))
    options = [
        "--dictionary",
        write_dictionary(tmp_path / "names.tsv"),
        "--texts",
        texts,
    ]
    options += [] if recipe == "cupul-stacked" else ["--encoder", encoder]
    if recipe == "cupul-xlmr":
        options += ["--set", "components.pu_trainer.cupul.rate=0.005"]
    fewner("train", *options, "--config", recipe, "-o", tmp_path / "m", "--gpu-id", 0)
    assert '"PERS"' in fewner("annotate", tmp_path / "m", texts, "--gpu-id", 0).out
