import json

import openpyxl
import pytest

from spacy_fewner.errors import InputError
from spacy_fewner.formats.dictionary import read_dictionary, read_exclusions
from spacy_fewner.formats.verdicts import Question, write_questions
from spacy_fewner.records import Mention, Record

from ..formats.support import read
from ..support import marked, sentences, write_jsonl

pytestmark = pytest.mark.filterwarnings("ignore:Rows without a verdict")


@pytest.fixture
def review(fewner, model, tmp_path):
    texts = write_jsonl(tmp_path / "texts.jsonl", sentences(60, seed=3))
    (tmp_path / "names.csv").write_text("term,label\nParis,LOC\nmill,LOC\nAna,PERS\n")

    def run(name, *options, status=0):
        inputs = model, texts, "--dictionary", tmp_path / "names.csv", "--sentences", 4
        fewner("review", *inputs, "-o", tmp_path / name, *options, status=status)
        return tmp_path / name

    return run


def answer(path, **changes):
    """Change the first cells of each term's row, and return all rows by term."""
    workbook = openpyxl.load_workbook(path)
    rows = {row[1].value: row for row in workbook.active.iter_rows(min_row=2)}
    for term, values in changes.items():
        for cell, value in zip(rows[term], values, strict=False):
            cell.value = value
    workbook.save(path)
    return {term: [cell.value for cell in row] for term, row in rows.items()}


def test_corrected_files_are_examples(review):
    folder = review("round")
    rows = answer(folder / "names.xlsx", mill=["no"], Rouen=["Yes"])
    assert rows["mill"][2:4] == ["LOC", "disputed"]
    assert rows["Rouen"][2:4] == ["LOC", "new"]
    assert not {"Paris", "Ana"} & rows.keys()
    records, _ = read(folder)
    whole = [record for record in records if record.complete]
    assert len(whole) == 4
    assert all(record in sentences(60, seed=3) and record.spans for record in whole)
    partial = [record for record in records if not record.complete]
    assert {r.quote(span) for r in partial for span in r.spans} == {"'Rouen' (LOC)"}
    assert {r.quote(span) for r in partial for span in r.rejected} == {"'mill' (LOC)"}
    assert not {r.text for r in whole} & {r.text for r in partial}
    assert read_dictionary(folder / "names.xlsx").terms == ["Rouen"]
    assert read_exclusions(folder / "names.xlsx") == ["mill"]


def test_a_second_round_asks_nothing_twice(review):
    first = review("first")
    answer(first / "names.xlsx", mill=["no"])
    second = review("second", "--examples", first)
    assert "mill" not in answer(second / "names.xlsx")
    texts = [{r.text for r in read(x / "sentences.txt")[0]} for x in (first, second)]
    assert len(texts[0] | texts[1]) == 8


def test_corrections_are_never_overwritten(review):
    (review("round") / "sentences.txt").write_text("mine")
    assert (review("round", status=1) / "sentences.txt").read_text() == "mine"


def test_only_labels_that_the_model_knows_can_be_disputed(review, tmp_path):
    (tmp_path / "names.csv").write_text("term,label\nmill,BUILDING\nAna,PERS\n")
    assert "mill" not in answer(review("round") / "names.xlsx")
    (tmp_path / "names.csv").write_text("term,label\nmill,BUILDING\n")
    assert not review("refused", status=1).exists()


def test_label_studio_gets_predictions(review):
    tasks = json.loads(
        (review("round", "--to", "label-studio") / "sentences.json").read_text()
    )
    assert len(tasks) == 4
    for task in tasks:
        value = task["predictions"][0]["result"][0]["value"]
        assert task["data"]["text"][value["start"] : value["end"]] == value["text"]


@pytest.fixture
def sheet(tmp_path):
    contexts = [("=To ⟦him⟧ and ", "Ana", " Lee"), ("", "ANA", " LEE left")]
    write_questions(
        tmp_path / "a.xlsx", [Question("Ana", "LOC", "new", 2, 0.5, contexts)]
    )
    return tmp_path / "a.xlsx"


def test_a_person_may_correct_the_term_and_the_label(sheet):
    answer(sheet, Ana=["yes", "Ana Lee", "PERS"])
    assert read(sheet)[0] == [
        Record("=To [him] and Ana Lee", (Mention(14, 21, "PERS"),), complete=False),
        marked("[ANA LEE|PERS] left", complete=False),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [(["maybe"], "the verdict is 'maybe'"), (["yes", "Anna"], "'Anna' is not at the")],
)
def test_an_unclear_answer_names_its_row(sheet, row, message):
    answer(sheet, Ana=row)
    with pytest.raises(InputError, match=f"row 2: {message}"):
        read(sheet)
