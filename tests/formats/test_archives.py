"""The public corpora, as their makers publish them."""

import re
import shutil
import tarfile
from itertools import groupby, pairwise

import pytest
from lxml import etree

from spacy_fewner.formats.brat import DISCONTINUOUS
from spacy_fewner.formats.markup.tagging import CROSSING
from spacy_fewner.formats.notes import Notes
from spacy_fewner.formats.reading import read_labelled

from .support import read
from .test_tei import names, tag

pytestmark = pytest.mark.slow


@pytest.fixture
def unpack(data, tmp_path):
    def run(name):
        with tarfile.open(next((data / "raw").glob(f"{name}*"))) as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path

    return run


def total(records):
    return sum(len(record.spans) for record in records)


def test_germeval(unpack):
    folder = unpack("germeval")
    shutil.unpack_archive(folder / "GermEval2014.zip", folder / "all")
    assert total(read(folder / "all")[0]) == 41_124
    numbered, plain = (
        folder / "Data/NER-de-dev.tsv",
        folder / "all/GermEval2014/germ.dev.iob2",
    )
    assert len(read(numbered)[0]) == 2200
    assert total(read(numbered)[0]) == total(read(plain)[0])


def test_nerel(unpack):
    notes = Notes()
    assert total(read_labelled(unpack("nerel"), notes=notes)) == 56_130
    assert len(notes[DISCONTINUOUS]) == 151


def test_genia(unpack):
    notes = Notes()
    records = list(read_labelled(unpack("GENIA"), notes=notes))
    by_number = groupby(records, lambda record: record.fields["<bibliomisc>"])
    # One abstract is there twice, marked differently. The later one counts.
    abstracts = {number: list(own) for number, own in by_number}
    once = [record for own in abstracts.values() for record in own]
    origins = {record.origin for record in once}
    assert total(once) == 91_055
    assert sum(x.split(": ")[0] in origins for x in notes[DISCONTINUOUS]) == 1595


@pytest.mark.parametrize(
    ("name", "pattern", "columns"),
    [
        ("hipe", "*.tsv", [1, 6]),
        ("litbank", "*.tsv", range(1, 7)),
        ("crossner", "*.txt", [1]),
        ("middle_dutch", "*.tsv", [1]),
    ],
)
def test_each_opening_tag_gives_a_span(unpack, name, pattern, columns):
    folder, opened = unpack(name), 0
    for path in folder.rglob(pattern):
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
        for column in columns:
            tags = ["O", *(row[column] if len(row) > column else "O" for row in rows)]
            opened += sum(
                tag.startswith("B-") or (tag.startswith("I-") and tag[2:] != last[2:])
                for last, tag in pairwise(tags)
            )
    # A name that two columns mark alike is one span.
    assert 0.995 * opened <= total(read(folder)[0]) <= opened


def test_the_cartularies_are_tagged_and_otherwise_unchanged(unpack, tmp_path):
    find = names(NEW=r"[A-ZÉ]\w+(?: (?:de |[A-ZÉ])\w+)*", PERS=r"\bJohann\w+")
    crossing = 0
    for path in sorted(unpack("cartulaires").rglob("*.xml")):
        content, notes = tag(
            path, find, elements=[("NEW", "new"), ("PERS", "persName")]
        )
        # Some of the files use an xml:id twice.
        parser = etree.XMLParser(collect_ids=False)
        old, new = (etree.fromstring(x, parser) for x in (path.read_bytes(), content))
        assert etree.tostring(new[0]) == etree.tostring(old[0])
        assert new.xpath("string()") == old.xpath("string()")
        added = rb"</?(new|persName)>"
        assert re.sub(added, b"", content) == re.sub(added, b"", path.read_bytes())
        (tmp_path / "tagged.tei").write_bytes(content)
        before, _ = read(path)
        after, _ = read(tmp_path / "tagged.tei", elements=[("NEW", "new")])
        lost = []
        for first, second in zip(before, after, strict=True):
            found = set(find(first.text))
            assert first.text == second.text
            assert set(first.spans) <= set(second.spans) <= {*first.spans, *found}
            lost += [
                f"{first.origin}: {first.quote(x)}" for x in found - {*second.spans}
            ]
        assert sorted(lost) == sorted(x for places in notes.values() for x in places)
        assert content.count(b"<new>") + content.count(b"<persName>") == (
            path.read_bytes().count(b"<persName>") + total(after) - total(before)
        )
        crossing += len(notes.get(CROSSING, ()))
    assert crossing
