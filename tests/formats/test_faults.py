"""One bad document stops no other, and a killed writer leaves nothing for long."""

import gzip
import signal
import subprocess
import sys
import tracemalloc

import pytest

from spacy_fewner.errors import InputError
from spacy_fewner.formats import lines
from spacy_fewner.formats.files import replacing, write_bytes
from spacy_fewner.formats.reading import read_texts

from .support import save

FIRST, LAST = b'{"text": "one"}\n', b'\n{"text": "two"}\n'


def read_on(path, **options):
    faults = []
    texts = [r.text for r in read_texts(path, on_fault=faults.append, **options)]
    return texts, list(map(str, faults))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", FIRST + b'{"text": ' + LAST, "line 2: broken JSON"),
        ("a.jsonl", FIRST + b'{"text": "\xe9"}' + LAST, "line 2: the file's encoding"),
        ("a.jsonl", FIRST + b'{"id": 3}' + LAST, "line 2: the record needs a 'text'"),
        ("a.jsonl", b"[1]\n" + FIRST + LAST, "line 1: not a JSON object"),
        ("a.jsonl", b"\xe9 bad\n" + FIRST + LAST, "line 1: the file's encoding"),
        ("a.json", b"[" + FIRST + b",7," + LAST + b"]", "item 2: not a JSON object"),
        ("a.txt", b"one\n\xe9t\xe9\ntwo\n", "line 2: the file's encoding"),
        ("a.csv", b"id,text\n1,one\n2,\xe9\n3,two\n", "line 3: the file's encoding"),
        ("a.csv", b'id,text\n1,one\n2,"a\n\xe9"\n3,two\n', "line 3: the file's enc"),
        ("a.csv", b"id,text\n1,one\n2,a,b\n3,two\n", "line 3: the row has more"),
        ("a.csv", b'id,text\n1,one\n2,"a"b\n3,two\n', "line 3: broken quoting"),
        ("a.conll", b"one O\n\na O\nb\nc O\n\ntwo B-X\n", "line 4: 'b' lacks a tag"),
        ("a.pubtator", b"1|t|one\n2|t|a\n2\t?\n3|t|two\n", "line 3: cannot read"),
    ],
    ids=range(13),
)
def test_a_bad_document_is_handed_over_and_the_rest_is_read(
    tmp_path, name, content, message
):
    path = save(tmp_path, name, content)
    texts, (fault,) = read_on(path, by_line=True)
    assert texts == ["one", "two"]
    assert fault.startswith(f"{path}, {message}")
    with pytest.raises(InputError, match=message):
        list(read_texts(path, by_line=True))


def test_an_overlong_line_is_one_fault_and_keeps_the_count(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 10)
    path, faults = save(tmp_path, "a.txt", "one\n" + "x" * 35 + "\ntwo"), []
    records = read_texts(path, by_line=True, on_fault=faults.append)
    assert [(r.text, r.fields["line"]) for r in records] == [("one", 1), ("two", 3)]
    assert len(faults) == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.txt", b"\xe9t\xe9"),
        ("b.xml", b"<TEI><p>"),
        ("b.jsonl.gz", gzip.compress(FIRST)[:15]),
        ("b.csv", b'id,text\n1,"never closed\n2,two\n'),
        ("b.xlsx", b"no workbook"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_one_fault_of_a_folder_but_stops_on_its_own(
    tmp_path, name, content
):
    path = save(tmp_path, name, content)
    save(tmp_path, "a.txt", "one"), save(tmp_path, "c/d.txt", "two")
    texts, (fault,) = read_on(tmp_path)
    assert texts == ["one", "two"]
    assert fault.startswith(str(path))
    with pytest.raises(InputError, match=name):
        read_on(path)


def test_a_linked_folder_is_read_once(tmp_path):
    save(tmp_path, "elsewhere/a.txt", "one"), save(tmp_path, "texts/b.txt", "two")
    (tmp_path / "texts" / "a").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "texts")
    assert read_on(tmp_path / "texts") == (["one", "two"], [])


@pytest.mark.parametrize(
    ("name", "header", "document"),
    [
        ("a.jsonl", "", '{"text": "WORD"}\n'),
        ("a.txt", "", "WORD\n"),
        ("a.csv", "id,text\n", '1,"WORD"\n'),
        ("a.pubtator", "", "1|t|WORD\n2|t|WORD\n"),
    ],
    ids=range(4),
)
def test_lines_are_read_in_constant_memory(tmp_path, name, header, document):
    path = save(tmp_path, name, header + document.replace("WORD", "x" * 5000) * 1000)
    tracemalloc.start()
    count = sum(1 for _ in read_texts(tmp_path, by_line=True))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count >= 1000
    assert peak < path.stat().st_size / 5


KILLED = """
import os, signal, sys
from pathlib import Path
from spacy_fewner.formats.files import replacing

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

with replacing(Path(sys.argv[1])) as draft:
    draft.mkdir()
    (draft / "new").touch()
    if sys.argv[2] == "writing":
        die()
    Path.replace = die
"""


def kill_a_writer(output, moment):
    killed = subprocess.run([sys.executable, "-c", KILLED, output, moment])
    assert killed.returncode == -signal.SIGKILL


@pytest.mark.parametrize("moment", ["writing", "swapping"])
def test_the_next_run_clears_what_a_killed_one_left(tmp_path, moment):
    save(tmp_path, "model/old", "")
    kill_a_writer(tmp_path / "model", moment)
    kill_a_writer(tmp_path / "model", moment)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model"):
        raise KeyboardInterrupt
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "old"]


def test_a_live_run_is_not_harmed_by_another(tmp_path):
    with replacing(tmp_path / "out") as draft:
        draft.write_text("first")
        kill_a_writer(tmp_path / "out", "writing")
        write_bytes(tmp_path / "out", b"second")
        assert (tmp_path / "out").read_text() == "second"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]
