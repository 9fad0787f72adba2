import json
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.errors import InputError

from ..support import marked
from .support import read, reusing_files, save

# How each tool measures a text, and how the text that it measured has been saved.
TOOLS = {
    "UTF-16": (lambda text: len(text.encode("utf-16-le")) // 2, str),
    "bytes": (lambda text: len(text.encode()), str),
    "CRLF as one": (len, lambda text: text.replace("\n", "\r\n")),
    "line end as two": (lambda text: len(text.replace("\n", "\r\n")), str),
    "accents composed": (len, lambda text: normalize("NFD", text)),
    "accents decomposed": (lambda text: len(normalize("NFD", text)), str),
    "UTF-16 and CRLF": (
        lambda text: len(text.encode("utf-16-le")) // 2,
        lambda text: text.replace("\n", "\r\n"),
    ),
}
AROUND = st.text("aé😀\n", max_size=8)


@pytest.mark.parametrize("tool", TOOLS)
@reusing_files
@given(AROUND, AROUND)
def test_quoted_spans_are_found_however_they_were_counted(
    tmp_path, tool, before, after
):
    measure, saved = TOOLS[tool]
    start, end = measure(before), measure(before + "Zoé")
    span = {"start": start, "end": end, "label": "A", "text": "Zoé"}
    row = {"text": saved(f"{before}Zoé{after}."), "spans": [span]}
    (record,), _ = read(save(tmp_path, "a.jsonl", json.dumps(row)))
    (found,) = record.spans
    # A quotation cannot tell whether white space beside it was taken in.
    assert record.text[found.start : found.end].strip() == saved("Zoé")


def test_the_cause_is_named(tmp_path):
    save(tmp_path, "a.txt", "😀 a\r\nb\r\nZoe")
    records, notes = read(save(tmp_path, "a.ann", "T1\tA 7 10\tZoe"))
    assert records == [marked("😀 a\r\nb\r\n[Zoe|A]")]
    assert "in UTF-16 units and with CRLF as one character" in notes


def test_brat_may_have_counted_the_byte_order_mark(tmp_path):
    save(tmp_path, "a.txt", "\ufeffSo Zoe left")
    for offsets in ("3 6", "4 7"):
        path = save(tmp_path, "a.ann", f"T1\tA {offsets}\tZoe")
        assert read(path)[0] == [marked("So [Zoe|A] left")]


def test_an_edited_text_is_refused(tmp_path):
    save(tmp_path, "a.txt", "So Zoe left")
    with pytest.raises(
        InputError, match=r"a.ann, line 1 quotes 'Zoe', but 0-3 is 'So '"
    ):
        read(save(tmp_path, "a.ann", "T1\tA 0 3\tZoe"))


def test_unquoted_utf_16_is_mended_for_doccano_and_only_reported_for_ours(tmp_path):
    text = "😀 Zoe left"
    row = {"text": text, "label": [[3, 6, "A"]]}
    assert read(save(tmp_path, "a.jsonl", json.dumps(row)))[0] == [
        marked("😀 [Zoe|A] left")
    ]
    row = {"text": text, "spans": [{"start": 3, "end": 6, "label": "A"}]}
    (record,), notes = read(save(tmp_path, "a.jsonl", json.dumps(row)))
    assert record.spans[0].start == 3
    assert "seem to be counted in UTF-16 units" in notes
