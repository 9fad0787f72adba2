import gzip
import json
import re

import pytest
import spacy
from spacy import displacy

from spacy_fewner.formats.docs import predictions_of
from spacy_fewner.formats.jsonl import labelled_fields
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.records import Record
from spacy_fewner.workflows import predicting

from ..support import marked, read_jsonl, sentences, write_jsonl


def test_records_keep_their_order_and_keys(fewner, model, tmp_path, monkeypatch):
    monkeypatch.setattr(predicting, "_BATCH_CHARACTERS", 100)
    gold = read_jsonl(write_jsonl(tmp_path / "gold.jsonl", sentences(20)))
    rows = [{"id": i, "text": row["text"]} for i, row in enumerate(gold)]
    rows.append({"text": "", "note": ["é"]})
    source = tmp_path / "texts.jsonl.gz"
    source.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    fewner("annotate", model, source, "--output", tmp_path / "found.jsonl")
    written = read_jsonl(tmp_path / "found.jsonl")
    spans = [row.pop("spans") for row in written]
    assert written == rows
    assert all(0.3 <= span.pop("score") <= 1 for own in spans for span in own)
    for own, row in zip(spans, [*gold, {"spans": []}], strict=True):
        assert sorted(own, key=str) == sorted(row["spans"], key=str)


def test_a_threshold_for_one_label(fewner, model, tmp_path):
    (tmp_path / "a.txt").write_text("Eva of Rouen sold a mill .")
    out = fewner("annotate", model, tmp_path / "a.txt", "--threshold", "PERS=1").out
    assert [span["label"] for span in json.loads(out)["spans"]] == ["LOC"]


@pytest.mark.parametrize("command", ["annotate", "evaluate"])
def test_the_input_is_never_overwritten(fewner, model, examples, command):
    before = examples.read_bytes()
    run = fewner(command, model, examples, "-o", examples, status=1)
    assert "also an input" in run.err
    assert examples.read_bytes() == before


def test_evaluate_counts_unreachable_gold_as_missed(fewner, model, tmp_path):
    record = marked("[Eva of [Rouen|LOC]|PERS] sold a [mi|PART]ll .")
    gold = write_jsonl(tmp_path / "gold.jsonl", [record])
    report = json.loads(fewner("evaluate", model, gold, "--json").out)
    assert (report["p"], report["r"], report["f"]) == (100, 66.67, 80)
    assert (report["inner"]["r"], report["outer"]["r"]) == (100, 50)
    assert report["flat"]["f"] == 66.67
    assert report["untrained_labels"] == ["PART"]
    assert "80.00" in fewner("evaluate", model, gold).out


def test_a_missing_model_is_named(fewner, examples, tmp_path):
    run = fewner("annotate", tmp_path / "absent", examples, status=1)
    assert "absent' is not a trained pipeline" in run.err


def test_a_folder_of_tei_gets_tags_and_a_list_of_what_crosses(fewner, model, tmp_path):
    page = "<TEI><teiHeader>Eva</teiHeader><p>{} sold a mill .</p></TEI>".format
    (tmp_path / "tei" / "old").mkdir(parents=True)
    (tmp_path / "tei" / "a.xml").write_text(page("Eva of Rouen"))
    (tmp_path / "tei" / "old" / "b.xml").write_text(
        page("Eva <hi>of Rouen").replace(" .", "</hi> .")
    )
    options = "--to", "tei", "--element", "LOC=settlement", "-o", tmp_path / "tagged"
    run = fewner("annotate", model, tmp_path / "tei", *options)
    assert (tmp_path / "tagged" / "a.xml").read_text() == page(
        "<persName>Eva of <settlement>Rouen</settlement></persName>"
    )
    assert "<hi>of <settlement>" in (tmp_path / "tagged" / "old" / "b.xml").read_text()
    assert "b.xml, line 1: 'Eva of Rouen' (PERS)" in run.err


@pytest.mark.parametrize("name", ["a.spacy", "a.conll"])
def test_the_suffix_names_the_output(fewner, model, examples, tmp_path, name):
    fewner("annotate", model, examples, "-o", tmp_path / name)
    found = [set(record.spans) for record in read_labelled(tmp_path / name)]
    assert found == [set(record.spans) for record in sentences(20)]


def test_an_identifier_goes_from_the_doc_to_jsonl():
    doc = spacy.blank("xx")("To Rouen")
    doc.spans["sc"] = [doc.char_span(3, 8, "LOC", "Q1")]
    doc.spans["sc"].attrs["scores"] = [0.5]
    (span,) = labelled_fields(Record(doc.text, predictions_of(doc, "sc")))["spans"]
    assert span == {"start": 3, "end": 8, "label": "LOC", "score": 0.5, "kb_id": "Q1"}


def test_displacy_draws_the_nested_spans(model):
    page = displacy.render(
        spacy.load(model)("Eva of Rouen sold a mill ."), style="span"
    )
    assert re.findall(r"\b(?:PERS|LOC)\b", page) == ["PERS", "LOC"]
