import shutil
from dataclasses import replace

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from spacy_fewner.errors import InputError
from spacy_fewner.model.encoder import EncoderSettings, WordEncoder
from spacy_fewner.model.precision import compute_dtype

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


@pytest.mark.parametrize("lost", ["tokenizer*", "model.safetensors", "config.json"])
def test_an_incomplete_folder_is_refused(encoder, tmp_path, lost):
    shutil.copytree(encoder, tmp_path / "e", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(InputError, match="Cannot load the encoder"):
        load(tmp_path / "e")
