import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.errors import InputError
from spacy_fewner.formats.dictionary import read_dictionary
from spacy_fewner.records import Dictionary

CLEAN = "term\tlabel\tid\nOrléans\tLOC\tQ1\nJehan\tPERS\t\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").replace("\t", ";").encode(),
        CLEAN.replace("\n", "\r").replace("\t", ", ").encode(),
        CLEAN.replace("\n", "\n\t\t\n\n").encode(),
        f"Names of 1250\n\n{CLEAN}".encode(),
        'ID,Note,Label,Term\nQ1,,LOC,"Orléans"\n,"a, b",PERS, Jehan'.encode(),
    ],
)
def test_a_table_as_people_save_it(tmp_path, saved):
    (tmp_path / "names.tsv").write_bytes(saved)
    expected = Dictionary(["Orléans", "Jehan"], ["LOC", "PERS"], ["Q1", ""])
    assert read_dictionary(tmp_path / "names.tsv") == expected


@given(
    st.lists(st.text('a ,;"é', min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from("\t,;"),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, terms, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [("term", "label"), *((term, "X") for term in terms)]
        csv.writer(file, delimiter=separator).writerows(rows)
    assert read_dictionary(path).terms == terms


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"Rouen\tLOC\n", "no header"),
        (b"term\tlabel\n", "no rows"),
        (b"term\tlabel\nRouen\n", "line 2: the row has no label"),
        (b"term,label\nDoe, Jane,PERS\n", "line 2: the row has more columns"),
        (b'term,label\n"Doe,PERS\n', "line 2: broken quoting"),
        (b"term\tlabel\n" + b"a" * 1001 + b"\tX", "line 2: past the limit"),
        (CLEAN.encode("cp1252"), "line 2: the file's encoding"),
        (b"term,label\nA,LOC\nB,Loc", "line 3: the label 'Loc' is nearly 'LOC'"),
    ],
    ids=range(8),
)
def test_a_faulty_table_names_the_line(tmp_path, saved, message):
    (tmp_path / "names.tsv").write_bytes(saved)
    with pytest.raises(InputError, match=message):
        read_dictionary(tmp_path / "names.tsv")
