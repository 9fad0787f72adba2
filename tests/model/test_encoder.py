import os
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import settings as search
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_fewner.errors import InputError
from spacy_fewner.model.encoder import WordEncoder
from spacy_fewner.model.precision import batch_pieces, compute_dtype
from spacy_fewner.model.settings import EncoderSettings

from ..support import ROOT

CPU = torch.device("cpu")
WORDS = ["Then", "Zora", "went", "to", "Paris", "."]


def load(folder, **changes):
    settings = EncoderSettings(str(folder), 1.0, "lora", 4, 192, 0.1, "float32")
    return WordEncoder.from_pretrained(replace(settings, **changes), CPU)


@pytest.mark.parametrize(("depth", "layer"), [(1.0, 3), (0.67, 2)])
def test_a_word_is_the_mean_of_its_pieces_in_transformers(encoder, depth, layer):
    pieces = AutoTokenizer.from_pretrained(encoder)(
        WORDS, is_split_into_words=True, return_tensors="pt"
    )
    output = AutoModel.from_pretrained(encoder)(**pieces, output_hidden_states=True)
    states = output.hidden_states[layer][0]
    expected = [
        states[[word == i for word in pieces.word_ids()]].mean(0) for i in range(6)
    ]
    vectors = load(encoder, depth=depth)([["Ana"] * 30, WORDS, []])
    torch.testing.assert_close(vectors[30:], torch.stack(expected), atol=1e-4, rtol=0)


def test_windows_respect_a_limit_that_only_the_model_declares(encoder):
    vectors = load(encoder, window=4096)([["x" * 5000, "\u200b", *WORDS * 100]])
    assert vectors.shape == (602, 64)
    assert (vectors.norm(dim=1) > 1).all()


def test_merged_adapters_compute_the_same_function(encoder):
    tuned = load(encoder)
    before = tuned([WORDS])
    tuned.make_tunable()
    for parameter in tuned.parameters():
        if parameter.requires_grad:
            torch.nn.init.normal_(parameter, std=0.1)
    restored = WordEncoder.from_state(*tuned.to_state(), tuned.settings, CPU)
    assert not torch.allclose(tuned([WORDS]), before, atol=1e-2)
    torch.testing.assert_close(restored([WORDS]), tuned([WORDS]), atol=1e-4, rtol=0)


def test_bfloat16_is_close_to_float32(encoder):
    rough = load(encoder, precision="bfloat16")([WORDS])
    torch.testing.assert_close(rough, load(encoder)([WORDS]), atol=0.1, rtol=0)


@pytest.mark.parametrize(
    ("is_native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)]
)
def test_bfloat16_is_chosen_only_where_native(monkeypatch, is_native, dtype):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: is_native)
    assert compute_dtype("auto", CPU) == dtype


@pytest.mark.parametrize(("gigabytes", "pieces"), [(4, 16_384), (80, 65_536)])
def test_a_gpu_without_bfloat16_gets_float16_and_batches_that_fit(
    monkeypatch, gigabytes, pieces
):
    card, gpu = SimpleNamespace(total_memory=gigabytes * 2**30), torch.device("cuda")
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    assert batch_pieces(gpu) == pieces
    assert compute_dtype("auto", gpu, learning=False) == torch.float16
    assert compute_dtype("auto", gpu, learning=True) == torch.float32


def relative_error(rough, exact):
    return float(((rough - exact).norm(dim=1) / exact.norm(dim=1)).max())


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert"])
def test_integers_come_close_to_transformers(encoder, tmp_path, kind):
    """Every weight and bias matters here, unlike in a model that was just made."""
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    shape = {"hidden_size": 64, "num_attention_heads": 4, "intermediate_size": 128}
    config = AutoConfig.for_model(
        kind, vocab_size=300, num_hidden_layers=4, initializer_range=0.1, **shape
    )
    torch.manual_seed(0)
    transformer = AutoModel.from_config(config)
    for parameter in transformer.parameters():
        parameter.data += torch.randn_like(parameter) * 0.2 * (parameter.ndim == 1)
    transformer.save_pretrained(tmp_path)
    rough, exact = (
        load(tmp_path, precision=precision, enrich=True)([WORDS, WORDS * 3])
        for precision in ("auto", "float32")
    )
    assert 0.001 < relative_error(rough, exact) < 0.06


@search(max_examples=20)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "x" * 9]), max_size=70), max_size=9))
def test_in_integers_a_text_does_not_depend_on_its_batch(in_integers, others):
    together = in_integers([WORDS, *others])
    assert torch.equal(together[: len(WORDS)], in_integers([WORDS]))


@pytest.fixture(scope="module")
def in_integers(encoder):
    return load(encoder, precision="auto", enrich=True)


@pytest.mark.parametrize("count", [1, 30])
def test_integers_do_not_depend_on_the_threads(in_integers, monkeypatch, count):
    texts, vectors = [WORDS * n for n in range(1, count + 1)], []
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda n=threads: n)
        vectors.append(in_integers(texts))
    assert torch.equal(*vectors)


def test_integers_follow_the_weights_as_they_are_tuned(encoder):
    tuned = load(encoder, precision="auto")
    predict = torch.inference_mode()(lambda model: model([WORDS]))
    before = predict(tuned)
    tuned.make_tunable()
    optimizer = torch.optim.Adam(tuned.parameters(), 0.05)
    for _ in range(2):
        tuned([WORDS])[:, 0].sum().backward()
        predict(tuned)
        optimizer.step()
        optimizer.zero_grad()
    restored = WordEncoder.from_state(*tuned.to_state(), tuned.settings, CPU)
    assert relative_error(predict(tuned), before) > 0.1
    assert torch.equal(predict(tuned), predict(restored))


@pytest.mark.parametrize("lost", ["tokenizer*", "model.safetensors", "config.json"])
def test_an_incomplete_folder_is_refused(encoder, tmp_path, lost):
    shutil.copytree(encoder, tmp_path / "e", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(InputError, match="Cannot load the encoder"):
        load(tmp_path / "e")


def test_onnx_runtime_makes_no_identifier_to_report_with(encoder, tmp_path):
    program = (
        "import sys; from tests.model.test_encoder import load; "
        "load(sys.argv[1], precision='auto')([['a']])"
    )
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    # This process has the setting already, so only the paths are passed on.
    paths = {name: value for name, value in os.environ.items() if "PATH" in name}
    command = [sys.executable, "-c", program, encoder]
    subprocess.run(command, env=paths | home, cwd=ROOT, check=True)
    assert not list(tmp_path.rglob("Microsoft"))
