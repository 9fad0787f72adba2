"""What is past a limit is refused, within a cap on memory and processor time."""

import gzip
import json
import subprocess
import sys
import zipfile
import zlib

import pytest

from spacy_fewner.records import MAX_SPAN_DEPTH

from .support import read, save

pytest.importorskip("resource")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from spacy_fewner.cli.main import main
main()
"""
MEGA = 10**6
STACK = "|".join(f"B-{number}" for number in range(999))
LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))


def endless(start, part):
    """Four gigabytes, as gzip members that are all the same."""
    member = gzip.compress(part.encode() * (MEGA // len(part)))
    return gzip.compress(start.encode()) + member * 4000


def endless_docbin():
    zipper = zlib.compressobj()
    parts = [
        zipper.compress(bytes(MEGA)) + zipper.flush(zlib.Z_FULL_FLUSH) for _ in "12"
    ]
    return parts[0] + parts[1] * 4000


def piled(count, length):
    spans = [[start, length - start, "X"] for start in range(count)]
    return json.dumps({"text": "a" * length, "spans": spans})


CASES = {
    "text.txt.gz": (lambda: endless("", "a b\n"), "10,000,000 characters"),
    "line.jsonl.gz": (lambda: endless('{"text": "', "a"), "100,000,000 characters"),
    "list.json.gz": (lambda: endless("[\n", "[],\n"), "200,000,000 characters"),
    "deep.jsonl": (lambda: '{"a":' * MEGA, "100 levels"),
    "parsable.jsonl": (lambda: '{"a":' * 101 + "1" + "}" * 101, "100 levels"),
    "piled.jsonl": (lambda: piled(20_000, 9 * MEGA), "500 spans"),
    "piled.txt": (lambda: "[[" * MEGA + "a|X]]" * MEGA, "500 spans"),
    "piled.conll": (
        lambda: "a\t" + STACK + "\na\tO" * 99_999,
        "500 spans",
    ),
    "long.conll.gz": (lambda: endless("", "a\tO\n"), "500,000 rows"),
    "wide.conll": (lambda: "a\tO\n" * 20 + "a" + "\tO" * MEGA, "501 columns"),
    "large.xml.gz": (lambda: endless("<a>", "a"), "200,000,000 bytes"),
    "tags.xml": (lambda: "<a>" + "<b/>" * 10 * MEGA + "</a>", "10,000,000 tags"),
    "deep.xml": (lambda: "<a>" * MEGA, "200 levels"),
    "laughs.xml": (
        lambda: f'<!DOCTYPE a [<!ENTITY e0 "a">{LAUGHS}]><a>&e9;</a>',
        "20 times its size",
    ),
    "large.spacy": (endless_docbin, "1,000,000,000 bytes"),
}
SLOW = ("list.json.gz", "long.conll.gz", "large.spacy", "large.xml.gz", "line.jsonl.gz")


def refusal(path, *options):
    command = [sys.executable, "-c", CAPPED, "convert", path, *options]
    command += ["-o", path.with_name("out.csv")]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith(f"Error: {path}")
    return run.stderr


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[pytest.mark.slow] * (x in SLOW)) for x in CASES]
)
def test_a_file_past_a_limit_is_refused(tmp_path, name):
    make, limit = CASES[name]
    options = ["--texts"] if name.startswith("text") else []
    assert f"limit of {limit}" in refusal(save(tmp_path, name, make()), *options)


def test_a_workbook_is_refused_by_its_size_unzipped(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 1001 * MEGA
    assert "limit of 1,000,000,000" in refusal(tmp_path / "a.xlsx", "--dictionary")


def test_what_is_at_a_limit_is_read(tmp_path):
    side_by_side = {"text": "a" * 999, "spans": [[i, i + 1, "X"] for i in range(999)]}
    deep = '{"text": "a", "spans": [], "a":' + "[" * 99 + "]" * 99 + "}"
    lines = piled(MAX_SPAN_DEPTH, 2000), json.dumps(side_by_side), deep
    records, _ = read(save(tmp_path, "a.jsonl", "\n".join(lines)))
    assert [len(record.spans) for record in records] == [MAX_SPAN_DEPTH, 999, 0]
