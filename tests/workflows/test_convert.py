import pytest

from ..formats.support import read
from ..support import marked, read_jsonl, sentences


def test_through_every_format_and_back(fewner, examples, tmp_path):
    source = examples
    for name in ("a.conll", "brat", "a.json", "a.txt", "a.spacy", "a.jsonl.gz"):
        to = ("--to", "brat") if name == "brat" else ()
        fewner("convert", source, "-o", tmp_path / name, *to)
        source = tmp_path / name
    assert read(source)[0] == sentences(20)


def test_a_record_keeps_its_own_keys_and_its_spans_theirs(fewner, tmp_path):
    span = '{"start": 0, "end": 1, "label": "X", "by": 2}'
    line = f'{{"n": 1, "text": "A", "spans": [{span}]}}\n'
    (tmp_path / "a.jsonl").write_text(line)
    fewner("convert", tmp_path / "a.jsonl", "-o", tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_text() == line


def test_options_explain_a_file(fewner, tmp_path):
    source, output = tmp_path / "a.dat", tmp_path / "a.jsonl"
    source.write_text(
        "<TEI><p><rs type='person'>Ana</rs>, <date>1200</date> <rs>x</rs></p></TEI>"
    )
    options = "--from", "xml", "--element", "WHO=rs:person", "--keep", "WHO"
    run = fewner("convert", source, "-o", output, *options)
    assert read(output)[0] == [marked("[Ana|WHO], 1200 x")]
    assert run.err.startswith("Warning: Names without a type are left out")


def test_texts_and_dictionaries(fewner, tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("Ort;Art\nMetz;LOC\n")
    fewner(
        "convert", source, "--texts", "--column", "text=Ort", "-o", tmp_path / "a.jsonl"
    )
    assert read_jsonl(tmp_path / "a.jsonl") == [
        {"Art": "LOC", "text": "Metz", "spans": [], "complete": False}
    ]
    options = "--dictionary", "--column", "term=Ort", "--column", "label=Art"
    fewner("convert", source, *options, "-o", tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text(
        "utf-8-sig"
    ) == "term\tlabel\tid\nMetz\tLOC\t\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "a.docx"], "unknown format"),
        (["-o", "a.xml"], "TEI is written by `fewner annotate`"),
        (["-o", "a.jsonl", "--from", "word"], "--from is 'word'"),
        (["-o", "a.jsonl", "--column", "Name"], "--column is 'Name'"),
        (["-o", "a.jsonl", "--keep", "loc"], "the labels are ['LOC', 'PERS']"),
    ],
)
def test_a_wrong_option_is_named(fewner, examples, monkeypatch, options, message):
    monkeypatch.chdir(examples.parent)
    assert message in fewner("convert", examples, *options, status=1).err
