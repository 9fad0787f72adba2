import json
from functools import partial

import pytest
import spacy
import torch
from transformers import AutoModel

from spacy_fewner.components.architectures import build_span_model
from spacy_fewner.model.piece_table import save_piece_table
from spacy_fewner.workflows import distill
from spacy_fewner.workflows.pipelines import save_pipeline

from ..saved.make import CURRENT, unpacked
from ..support import CLASSIFIER, found, marked, mentions, sentences, write_jsonl


@pytest.fixture
def texts(tmp_path):
    """Their labels are wrong, and must not be read."""
    wrong = [marked(f"[{record.text}|WRONG]") for record in sentences(300, seed=2)]
    return write_jsonl(tmp_path / "texts.jsonl", wrong)


def test_the_student_finds_what_its_teacher_does(fewner, model, texts, tmp_path):
    teacher = spacy.load(model, config={f"components.{CLASSIFIER}.spans_key": "names"})
    matcher = teacher.add_pipe("dictionary_matcher", first=True)
    (tmp_path / "names.tsv").write_text("term\tlabel\tid\nRouen\tLOC\tQ30974\n")
    matcher.load_dictionary(tmp_path / "names.tsv")
    save_pipeline(teacher, tmp_path / "teacher")
    options = "--texts", texts, "--steps", 100, "-o", tmp_path / "student"
    run = fewner("distill", tmp_path / "teacher", *options)
    assert "That is little" in run.out
    assert not list(tmp_path.glob(".*"))

    student = spacy.load(tmp_path / "student")
    assert student.pipe_names == teacher.pipe_names
    assert student.get_pipe(CLASSIFIER).labels == ("LOC", "PERS")
    for record in sentences(20, seed=3):
        assert mentions(student(record.text), "names") == set(record.spans)
    doc = student("Eva of Rouen sold a mill .")
    group = doc.spans["names"]
    assert [span.kb_id_ for span in group] == ["", "Q30974"]
    assert len(group.attrs["scores"]) == 2
    encoder = student.get_pipe(CLASSIFIER).model.network.encoder
    assert encoder.transformer.config.num_hidden_layers == 0

    card = (tmp_path / "student" / "README.md").read_text()
    assert "distil" in card.lower()
    saved = [x.read_bytes() for x in (tmp_path / "student").rglob("*") if x.is_file()]
    assert not any(str(tmp_path).encode() in content for content in saved)


def test_the_narrow_table_keeps_distances(model, tmp_path):
    """The tiny table is narrow already, so its components are only a rotation."""
    encoder = spacy.load(model).get_pipe(CLASSIFIER).model.network.encoder
    save_piece_table(encoder, tmp_path)
    before, after = (
        torch.pdist(x.get_input_embeddings().weight)
        for x in (encoder.transformer, AutoModel.from_pretrained(tmp_path))
    )
    torch.testing.assert_close(
        after / after.mean(), before / before.mean(), atol=0.002, rtol=0
    )


def test_the_teacher_is_never_overwritten(fewner, model, texts):
    run = fewner("distill", model, "--texts", texts, "-o", model, status=1)
    assert "is the teacher" in run.err
    assert found(spacy.load(model)("Eva sold a mill .")) == {("Eva", "PERS")}


def test_texts_with_no_entity_are_refused(fewner, model, tmp_path):
    (texts := tmp_path / "a.jsonl").write_text(
        json.dumps({"text": "Then the mill was sold ."})
    )
    run = fewner("distill", model, "--texts", texts, "-o", tmp_path / "s", status=1)
    assert "the teacher finds no entity" in run.err


@pytest.mark.parametrize("kind", ["tok2vec", "stacked-tagger", "transformer-tagger"])
def test_other_kinds_of_model_can_teach(
    fewner, encoder, examples, tmp_path, monkeypatch, kind
):
    """The tiny encoder stands in for the default, whose table the first two need."""
    tiny = partial(build_span_model, str(encoder))
    monkeypatch.setattr(distill, "build_span_model", tiny)
    teacher = unpacked(CURRENT / f"{kind}.zip", tmp_path)
    fewner("distill", teacher, "--texts", examples, "--steps", 1, "-o", tmp_path / "s")
    assert spacy.load(tmp_path / "s").get_pipe(CLASSIFIER).labels == ("LOC", "PERS")
