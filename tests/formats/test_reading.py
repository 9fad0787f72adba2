import gzip
import json

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_fewner.errors import InputError
from spacy_fewner.formats.docbin import write_docbin
from spacy_fewner.formats.files import replacing, write_text
from spacy_fewner.formats.jsonl import json_line, labelled_fields
from spacy_fewner.formats.reading import read_labelled, read_texts

from ..support import marked, records

LINE = '{"text": "Zoë left", "spans": [{"start": 0, "end": 3, "label": "PERS"}]}'
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINE.encode("utf-8-sig")),
        ("a.jsonl", (LINE + "\r\n").encode("utf-16")),
        ("a.JSONL", f"\r\n  \r\n{LINE}\r\n\r\n".encode()),
        ("a.jsonl.gz", gzip.compress(LINE.encode(), mtime=0)),
        ("a.jsonl", LINE.replace(": 3", ": 3.0").replace(": 0", ': "0"').encode()),
    ],
    ids=["bom", "utf-16", "blank lines", "gzip", "numbers"],
)
def test_files_as_people_save_them_read_alike(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_labelled(tmp_path / name)) == [marked("[Zoë|PERS] left")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINE[:-1].encode(), "broken JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (LINE.encode("cp1252"), "save it as UTF-8"),
        (LINE.replace(": 3", ": 30").encode(), "out of range"),
        (LINE.replace(": 0", ": 5").encode(), "does not end after it starts"),
        (LINE.replace("spans", "ents").encode(), r"keys are \['text', 'ents'\]"),
        (LINE.replace('"PERS"', '"PERS", "text": "Zo"').encode(), "quotes 'Zo'"),
        (LINE.replace("]}", '], "complete": "no"}').encode(), "'complete' is 'no'"),
        (LINE.replace('"Zoë left"', "null").encode(), "'text' is null"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_bytes(LINE.encode() + b"\n" + line)
    with pytest.raises(InputError, match=f"a.jsonl, line 2: .*{message}"):
        list(read_labelled(tmp_path / "a.jsonl"))


@reusing_files
@given(records())
def test_records_survive_both_formats(tmp_path, record):
    with write_text(tmp_path / "a.jsonl") as file:
        file.write(json_line(labelled_fields(record)))
    write_docbin(tmp_path / "a.spacy", [record], spans_key="sc")
    assert list(read_labelled(tmp_path)) == [record, record]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["start", "end", "label", "text"]), inner)
    ),
)


@reusing_files
@given(st.sampled_from(["spans", "rejected", "complete"]), JSON)
def test_any_json_is_read_or_refused_with_its_line(tmp_path, key, value):
    path = tmp_path / "a.jsonl"
    path.write_text(json.dumps({"text": "Ana left", "spans": [], key: value}))
    try:
        outcome = next(read_labelled(path)).origin
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(f"{path}, line 1")


def test_a_docbin_offers_its_ents_or_names_its_groups(tmp_path):
    doc = spacy.blank("xx")("Ana left")
    doc.ents = [doc.char_span(0, 3, "PERS")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert list(read_labelled(tmp_path / "a.spacy")) == [marked("[Ana|PERS] left")]
    doc.spans["names"] = doc.ents
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(InputError, match=r"no span group 'sc'.*\['names'\] and 1 "):
        list(read_labelled(tmp_path / "a.spacy"))


def test_labels_that_look_the_same_are_shown_by_their_escapes(tmp_path):
    lines = (LINE.replace("PERS", label) for label in ("CIT\xc9", "CITE\u0301"))
    (tmp_path / "a.jsonl").write_text("\n".join(lines), "utf-8")
    with pytest.raises(InputError, match=r"'CITE\\u0301' is nearly 'CIT\\xc9'"):
        list(read_labelled(tmp_path / "a.jsonl"))


def test_plain_text_keeps_its_line_ends(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one\r\n\r\ntwo")
    assert [r.text for r in read_texts(tmp_path)] == ["one\r\n\r\ntwo"]
    assert [r.text for r in read_texts(tmp_path, by_line=True)] == ["one", "", "two"]


def test_an_interrupted_write_leaves_the_old_folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "old").touch()

    def interrupted():
        with replacing(tmp_path / "model") as draft:
            draft.mkdir()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert sorted(p.name for p in tmp_path.rglob("*")) == ["model", "old"]
