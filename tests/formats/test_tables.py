"""Dictionaries, texts and mentions in the tables that people keep."""

import csv
import datetime
import json
from unicodedata import normalize

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import opendocument, table, text

from spacy_fewner.errors import InputError
from spacy_fewner.formats.dictionary import read_dictionary, write_dictionary
from spacy_fewner.formats.notes import InputWarning
from spacy_fewner.formats.reading import read_texts
from spacy_fewner.formats.source import Layout
from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Dictionary, Mention, Record

from .support import as_windows_saves, reusing_files, save

ROWS = [
    ["Index of 1250"],
    [],
    ["Identifiant", "Nom", "Catégorie", "Variantes", "Note"],
    [17, "Orléans", "LOC", "Aurelianum; Orliens|Orléans", "a, b"],
    [],
    ["", "Jehan", "PERS"],
]
EXPECTED = Dictionary(
    ["Orléans", "Aurelianum", "Orliens", "Jehan"],
    ["LOC"] * 3 + ["PERS"],
    ["17"] * 3 + [""],
)


def save_xlsx(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def save_csv(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def save_ods(path, rows):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row or [""]:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    document.spreadsheet.addElement(sheet)
    document.save(path)
    return path


def test_one_index_however_it_is_saved(tmp_path):
    decomposed = [[normalize("NFD", str(cell)) for cell in row] for row in ROWS]
    for path in (
        save_xlsx(tmp_path / "a.xlsx", Index=ROWS),
        save_ods(tmp_path / "a.ods", ROWS),
        save_csv(tmp_path / "a.csv", ROWS, ";", "utf-8-sig"),
        save_csv(tmp_path / "b.CSV", decomposed),
        save_csv(tmp_path / "a.txt", ROWS, "\t", "utf-16"),
    ):
        assert read_dictionary(path) == EXPECTED


def test_lists_take_their_label_from_the_file_or_sheet(tmp_path):
    expected = Dictionary(
        ["Orléans", "Doe, Jane", "Eva"], ["LOC", "PERS", "PERS"], [""] * 3
    )
    for content in as_windows_saves("Doe, Jane\n\n Eva \n"):
        save(tmp_path, "lists/PERS.txt", content)
        save(tmp_path, "lists/LOC.csv", "Name\nOrléans\n")
        assert read_dictionary(tmp_path / "lists") == expected
    path = save_xlsx(
        tmp_path / "a.xlsx", LOC=[["Orléans"]], PERS=[["Doe, Jane"], ["Eva"]]
    )
    assert read_dictionary(path) == expected
    path = save_xlsx(
        tmp_path / "a.xlsx", LOC=[["name"], ["Orléans"]], PERS=[["Doe, Jane"], ["Eva"]]
    )
    with pytest.warns(InputWarning, match="sheet 'PERS'"):
        assert read_dictionary(path).terms == ["Orléans"]


@pytest.mark.parametrize("terms", [["ID2", "TP53"], ["Tag"], ["A", "B", "", "Name"]])
def test_a_name_in_a_list_is_not_taken_for_a_header(tmp_path, terms):
    path = save(tmp_path, "GENE.txt", "\n".join(terms))
    assert read_dictionary(path).terms == list(filter(None, terms))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_with_no_known_header_is_not_a_list(tmp_path, name, separator):
    path = save_csv(tmp_path / name, [["Ort", "Art"], ["Metz", "LOC"]], separator)
    with pytest.raises(InputError, match=r"line 1: no header .* 'Ort Art'"):
        read_dictionary(path)


def test_a_title_is_not_taken_for_the_header(tmp_path):
    path = save(tmp_path, "LOC.csv", "Names\n\nName;\nMetz;\n")
    assert read_dictionary(path).terms == ["Metz"]


def test_an_ontology_s_label_is_the_term(tmp_path):
    path = save(
        tmp_path, "Disease.csv", "ID,LABEL,Synonyms\nD:1,gout,podagra|arthritis urica\n"
    )
    assert read_dictionary(path) == Dictionary(
        ["gout", "podagra", "arthritis urica"], ["Disease"] * 3, ["D:1"] * 3
    )


def test_the_user_s_own_headings(tmp_path):
    path = save(tmp_path, "a.csv", "Ort,Art,Name\nMetz,LOC,mine\n")
    with pytest.warns(InputWarning, match="Its other columns are Ort, Art"):
        read_dictionary(path)
    layout = Layout(columns={"term": ["ort"], "label": ["Art"]})
    assert read_dictionary(path, layout=layout) == Dictionary(["Metz"], ["LOC"], [""])
    with pytest.raises(InputError, match="no column is headed 'Stadt'"):
        read_dictionary(path, layout=Layout(columns={"term": ["Stadt"]}))


def test_a_name_that_became_a_date_is_reported(tmp_path):
    rows = [
        [],
        [None, "term", "label"],
        [None, datetime.date(2026, 9, 2), "G"],
        [None, "TP53", "G"],
    ]
    with pytest.warns(InputWarning, match="sheet 'A', row 3: 2026-09-02"):
        assert read_dictionary(save_xlsx(tmp_path / "a.xlsx", A=rows)).terms == ["TP53"]


def test_ruler_patterns(tmp_path):
    rows = [
        {"label": "LOC", "pattern": "Metz", "id": "m"},
        {"label": "LOC", "pattern": [{"LOWER": "le"}, {"text": "Mans"}]},
        {"label": "LOC", "pattern": [{"LOWER": "mont"}, {"IS_TITLE": True}]},
    ]
    with pytest.warns(InputWarning, match="line 3"):
        found = read_dictionary(
            save(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)))
        )
    assert found == Dictionary(["Metz", "le Mans"], ["LOC"] * 2, ["m", ""])


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@settings(reusing_files, max_examples=30)
@given(
    st.lists(
        st.text("=+@'\",;| aé<r>", min_size=1).map(str.strip).filter(bool),
        min_size=1,
        max_size=4,
    )
)
def test_a_written_dictionary_is_read_back(tmp_path, suffix, terms):
    dictionary = Dictionary(terms, ["=A"] * len(terms), ["-1"] * len(terms))
    write_dictionary(tmp_path / f"a{suffix}", dictionary)
    assert read_dictionary(tmp_path / f"a{suffix}") == dictionary


@pytest.mark.parametrize("separator", ",;\t")
def test_texts_in_a_column(tmp_path, separator):
    texts = ['He said "no",\nand left;', "Zoë"]
    rows = [["Letters"], ["No", "Transcription"], *enumerate(texts)]
    path = save_csv(
        tmp_path / ("a.tsv" if separator == "\t" else "a.csv"), rows, separator
    )
    records = list(read_texts(path))
    assert [(r.text, r.fields) for r in records] == [
        (x, {"No": str(i)}) for i, x in enumerate(texts)
    ]
    assert [
        r.text for r in read_texts(path, layout=Layout(columns={"text": ["no"]}))
    ] == ["0", "1"]
    with pytest.raises(InputError, match="--column text=HEADING"):
        list(read_texts(save_csv(path, [["No", "Brief"], [1, "a"]], separator)))


@pytest.mark.parametrize(
    "term", ["=1+1", "{=A1}", "@A1", "<r><t>x</t></r>", "http://a.b"]
)
def test_a_term_stays_text_in_a_spreadsheet(tmp_path, term):
    span = Mention(0, len(term), "=L", 0.5, "Q1")
    records = [Record(f"{term} +2", (span,), fields={"id": "d1"})]
    expected = [1, "d1", 0, len(term), term, "=L", "Q1", 0.5, None, " +2"]
    write_records(tmp_path / "a.xlsx", records, "mentions")
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)[1]
    assert [cell.value for cell in cells] == expected
    assert {cell.data_type for cell in cells} == {"s", "n"}
    write_records(tmp_path / "a.csv", records, "mentions")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["term"].lstrip("'"), row["id"], row["score"]) == (term, "Q1", "0.5")
    assert not any(
        cell.strip().startswith(("=", "+", "-", "@")) for cell in row.values()
    )
