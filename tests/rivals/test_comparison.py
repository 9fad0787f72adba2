import sys

import compare_methods
import pytest
from comparison import runs
from comparison.report import print_table

from spacy_fewner.errors import InputError

from .. import weak
from ..support import marked, sentences, write_jsonl


@pytest.fixture
def compare(encoder, tmp_path, monkeypatch, capsys):
    """Gives the last table's rows, and how many models were trained."""
    trained, train = [], runs._train
    monkeypatch.setattr(runs, "_train", lambda x: trained.append(x) or train(x))

    def run(*arguments):
        folders = "--results", tmp_path / "results", "--cache", tmp_path / "cache"
        fixed = "--encoder", encoder, "--steps", 3, "--source-steps", 2, *folders
        monkeypatch.setattr(sys, "argv", list(map(str, ["", *fixed, *arguments])))
        trained.clear()
        compare_methods.compare(compare_methods.parse())
        lines = capsys.readouterr().out.split("\n\n")[-1].splitlines()
        rows = [line.strip("| ").split(" | ") for line in lines]
        return {name: cells for name, *cells in rows}, len(trained)

    return run


def test_only_what_is_missing_or_changed_runs_again(compare, tmp_path):
    few, other, gold, source = (
        write_jsonl(tmp_path / f"{name}.jsonl", sentences(8, seed))
        for seed, name in enumerate(["few-0", "few-1", "gold", "source"])
    )
    given = "--test", gold, "--source", source, "--methods", "default", "nnshot"
    table, count = compare("--examples", few, *given)
    assert count == 3
    assert compare("--examples", few, *given) == (table, 0)
    table, count = compare("--examples", few, other, *given)
    assert (table["Method"][0], "±" in table["nnshot"][0], count) == ("few", True, 2)
    write_jsonl(few, sentences(9))
    assert compare("--examples", few, other, *given)[1] == 2


def test_dictionaries_are_columns_and_make_a_plot(compare, tmp_path):
    texts = write_jsonl(tmp_path / "texts.jsonl", weak.charters(60))
    listed, unlisted = weak.PLACES[:2]
    gold = [marked(f"From [{listed}|LOC] to [{unlisted}|LOC]")]
    small = weak.write_dictionary(tmp_path / "small.tsv")
    rows = [*weak.LISTED, (unlisted, "LOC")]
    large, plot = (
        weak.write_dictionary(tmp_path / "large.tsv", rows),
        tmp_path / "p.svg",
    )
    table, count = compare(
        *("--dictionary", small, "--dictionary", large, "--texts", texts),
        *("--test", write_jsonl(tmp_path / "gold.jsonl", gold), "--figure", plot),
        *("--methods", "matching", "mproto"),
    )
    assert table["Method"][:2] == ["small", "large"]
    assert (table["matching"][:4], count) == (["66.7", "100.0", "100", "75"], 2)
    assert "mproto" in plot.read_text("utf-8")


def test_a_wrong_path_or_name_stops_it_before_any_run(compare, examples, tmp_path):
    given = "--examples", examples, "--test"
    with pytest.raises(InputError, match=r"absent\.jsonl: no such file"):
        compare(*given, tmp_path / "absent.jsonl")
    with pytest.raises(InputError, match="'nshot' is neither"):
        compare(*given, examples, "--methods", "default", "nshot")
    assert not (tmp_path / "results").exists()


def test_the_table_gives_mean_and_deviation_over_draws(capsys):
    draws = [{"right": n, "gold": 10, "found": 10, "seconds": n} for n in (4, 5, 6)]
    print_table({"mine": {"five": draws}})
    assert "| mine | 50.0 ± 10.0 | 50 | 50 | 5 |" in capsys.readouterr().out
