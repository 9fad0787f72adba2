"""Each format that is read and written keeps text and spans, or refuses them."""

import shutil
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.errors import InputError
from spacy_fewner.formats.notes import InputWarning
from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Mention, Record

from ..support import crosses, marked
from .support import read, reusing_files

# The characters that mean something in one format or another.
PIECES = [*"ab É\u0301-.\n\r\t😀北\u00a0\u2028#O1|[]\\\"'_;", "[[", "]]", "B-A", "|A]]"]
OUTPUTS = {
    "jsonl": "a.jsonl",
    "docbin": "a.spacy",
    "label-studio": "a.json",
    "conll": "a.conll",
    "brat": "folder",
    "typed": "a.txt",
}


@st.composite
def awkward_records(draw, pieces=PIECES):
    text = "".join(draw(st.lists(st.sampled_from(pieces), max_size=16)))
    visible = [i for i, character in enumerate(text) if not character.isspace()]
    edges = st.sampled_from(visible or [0])
    triples = st.tuples(edges, edges, st.sampled_from(["A", "B-é", "O"]))
    spans = {
        Mention(min(a, b), max(a, b) + 1, label)
        for a, b, label in draw(st.lists(triples, max_size=4 if visible else 0))
    }
    return Record(text, tuple(sorted(spans)))


def round_trip(folder, records, name):
    path = folder / OUTPUTS[name]
    shutil.rmtree(path, ignore_errors=True)
    write_records(path, records, name)
    return read(path)[0]


@pytest.mark.parametrize("name", [name for name in OUTPUTS if name != "typed"])
@reusing_files
@given(st.lists(awkward_records(), min_size=1, max_size=3))
def test_any_text_and_spans_survive(tmp_path, name, records):
    assert round_trip(tmp_path, records, name) == records


@reusing_files
@given(awkward_records([piece for piece in PIECES if piece not in "\r\n"]))
def test_the_typed_form_holds_all_that_nests(tmp_path, record):
    records = [marked("[Ana|A]"), record]
    bounds = [(span.start, span.end) for span in record.spans]
    if not record.text.strip() or any(crosses(*x) for x in combinations(bounds, 2)):
        with pytest.raises(InputError, match="the typed form cannot hold"):
            round_trip(tmp_path, records, "typed")
    else:
        assert round_trip(tmp_path, records, "typed") == records


@pytest.mark.parametrize(
    ("name", "record", "message"),
    [
        ("typed", marked("[Ana|A]\nleft"), "not one line"),
        ("typed", Record("Ana", (Mention(0, 3, "A|B"),)), "the label"),
        ("conll", Record("Ana", (Mention(0, 3, "A\tB"),)), "the label"),
        ("brat", Record("Ana", (Mention(0, 3, "A B"),)), "white space"),
        ("brat", marked("\ufeff[Ana|A]"), "byte-order mark"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, name, record, message):
    with pytest.raises(InputError, match=message):
        round_trip(tmp_path, [record], name)
    assert not list(tmp_path.iterdir())


def test_losing_partial_marking_is_reported(tmp_path):
    with pytest.warns(InputWarning, match="partly marked"):
        round_trip(tmp_path, [marked("[Ana|A]", complete=False)], "conll")


@pytest.mark.parametrize("name", ["jsonl", "docbin", "brat"])
@pytest.mark.parametrize("identifier", ["Q1", "MESH:D1"])
def test_identifiers_survive(tmp_path, name, identifier):
    record = marked("[Ana|A] left")
    record = replace(record, spans=(replace(record.spans[0], identifier=identifier),))
    assert round_trip(tmp_path, [record], name)[0].spans[0].identifier == identifier


def test_a_folder_that_holds_anything_is_not_replaced(tmp_path):
    (tmp_path / "corrected.ann").touch()
    with pytest.raises(InputError, match="would be lost"):
        write_records(tmp_path, [marked("[Ana|A]")], "brat")
