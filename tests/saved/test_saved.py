"""Saved pipelines of every released format open, and damaged ones are refused."""

import json

import pytest
import spacy

from spacy_fewner.errors import InputError
from spacy_fewner.formats.versions import FORMAT_VERSION

from ..support import CLASSIFIER, read_jsonl
from .make import CURRENT, FOLDER, KINDS, described, load, unpacked

# A model's own files, of which the dictionary's kind has all.
OURS = [f"dictionary_matcher/{name}.json" for name in ("dictionary", "manifest")] + [
    f"{CLASSIFIER}/{name}"
    for name in (
        "network.json",
        "network.safetensors",
        "layers.msgpack",
        "manifest.json",
    )
]


@pytest.fixture
def saved(tmp_path):
    return unpacked(CURRENT / "dictionary.zip", tmp_path)


@pytest.mark.parametrize(
    "archive",
    sorted({*FOLDER.glob("*/*.zip"), *(CURRENT / f"{kind}.zip" for kind in KINDS)}),
    ids=lambda archive: f"{archive.parent.name}/{archive.stem}",
)
def test_a_saved_pipeline_predicts_as_it_did(archive, tmp_path):
    expected = read_jsonl(archive.with_suffix(".jsonl"))
    texts = [text["text"] for text in expected]
    found = map(described, load(unpacked(archive, tmp_path)).pipe(texts))
    for now, then in zip(found, expected, strict=True):
        assert now["spans"] == then["spans"]
        assert now["scores"] == pytest.approx(then["scores"], abs=1e-3)


@pytest.mark.parametrize("component", ["dictionary_matcher", CLASSIFIER])
def test_a_newer_format_is_refused_by_name_whatever_its_files(saved, component):
    for file in (saved / component).iterdir():
        file.unlink()
    (saved / component / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match=rf"format 99.*up to format {FORMAT_VERSION}"):
        spacy.load(saved)


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def alter(path):
    """Change one byte, as a rule of a number, so that the file still parses."""
    content = bytearray(path.read_bytes())
    digits = [i for i, byte in enumerate(content) if byte in b"12345678"]
    content[digits[-1] if digits else -1] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("harm", [cut_short, alter, lambda path: path.unlink()])
@pytest.mark.parametrize("name", OURS)
def test_spacy_load_refuses_a_damaged_file_of_ours(saved, name, harm):
    harm(saved / name)
    with pytest.raises(InputError, match=f"{name.split('/')[0]}: .* is damaged"):
        spacy.load(saved)


@pytest.mark.parametrize("name", ["meta.json", "vocab/strings.json", OURS[3]])
def test_a_command_refuses_any_damaged_file(fewner, saved, examples, name):
    cut_short(saved / name)
    assert "is damaged" in fewner("evaluate", saved, examples, status=1).err


def test_thresholds_may_be_edited_but_not_what_was_trained(fewner, saved, examples):
    def evaluate(old, new, **status):
        (saved / "config.cfg").write_text(config.replace(old, new))
        return fewner("evaluate", saved, examples, "--json", **status)

    config = (saved / "config.cfg").read_text()
    assert json.loads(evaluate("", "").out)["predicted"] > 0
    assert json.loads(evaluate("hold = 0.5", "hold = 1.0").out)["predicted"] == 0
    assert "'enrich'" in evaluate("enrich = false", "enrich = true", status=1).err
    assert "is damaged" in evaluate(config[len(config) // 4 :], "", status=1).err
