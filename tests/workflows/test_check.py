import json

import pytest

from ..support import marked, write_jsonl

EXAMPLES = [
    marked("[Ana of [Rouen|LOC]|PERS] left [Par|LOC]is"),
    marked("Rouen and Rouen lie north of [Tours|LOC]"),
]


@pytest.fixture
def examples(tmp_path):
    folder = tmp_path / "examples"
    folder.mkdir()
    write_jsonl(folder / "a.jsonl", EXAMPLES)
    (folder / "b.txt").write_text("Eva or Ana Lee")
    (folder / "b.ann").write_text("T1\tPERS 0 3;11 14\tEva Lee")
    return folder


def test_examples_are_counted_and_every_lost_span_is_named(fewner, examples):
    found = json.loads(fewner("check", "--examples", examples, "--json").out)[
        "examples"
    ]
    assert found["labels"] == {
        "LOC": {"spans": 3, "inner": 1, "median_words": 1, "max_words": 1},
        "PERS": {"spans": 1, "inner": 0, "median_words": 3, "max_words": 3},
    }
    assert (found["depth"], found["reachable"], found["words"]) == (2, 3, 16)
    out = fewner("check", "--examples", examples).out
    assert "Recall ceiling: 75.0%" in out
    assert "a.jsonl, line 1: 'Par' (LOC) is not used: it starts or ends inside" in out
    assert "b.ann, line 1: 'Eva … Lee' (PERS)" in out


def test_unmarked_strings_point_to_partial(fewner, examples):
    out = fewner("check", "--examples", examples).out
    assert "'Rouen' (LOC): marked 1, unmarked 2" in out
    assert "--partial" in out
    assert "--partial" not in fewner("check", "--examples", examples, "--partial").out


def test_all_labels_that_differ_in_case_are_listed(fewner, examples, tmp_path):
    (examples / "c.txt").write_text("[[Metz|loc]]")
    (tmp_path / "names.csv").write_text("term,label\nAna,Pers\n")
    run = fewner(
        "check",
        "--examples",
        examples,
        "--dictionary",
        tmp_path / "names.csv",
        status=1,
    )
    assert "'loc' is nearly 'LOC'" in run.err
    assert "'Pers' is nearly 'PERS'" in run.err
    assert "Recall ceiling" in run.out


def test_a_dictionary_s_matches(fewner, examples, tmp_path):
    (tmp_path / "LOC.txt").write_text("Tours\nRouen\nRouen\nMetz\n")
    inputs = "--dictionary", tmp_path / "LOC.txt", "--texts", examples
    found = json.loads(fewner("check", *inputs, "--json").out)["dictionary"]
    assert [(x["term"], x["matches"]) for x in found["frequent"]] == [
        ("Rouen", 3),
        ("Tours", 1),
    ]
    assert found["unseen"] == ["Metz"]
    assert "'Rouen' (LOC): 3" in fewner("check", *inputs).out
    (tmp_path / "LOC.txt").write_text("Руан\n")
    assert "Cyrillic script" in fewner("check", *inputs, status=1).err
