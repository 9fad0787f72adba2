"""Whatever a file holds, each parser reads it or refuses it by name."""

import json
from contextlib import contextmanager
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_fewner.errors import InputError
from spacy_fewner.formats.descriptions import read_descriptions
from spacy_fewner.formats.dictionary import read_dictionary, read_exclusions
from spacy_fewner.formats.jsonl import json_line, labelled_fields
from spacy_fewner.formats.markup.tagging import TeiTagger
from spacy_fewner.formats.notes import Notes
from spacy_fewner.formats.reading import read_labelled, read_texts
from spacy_fewner.formats.source import ORDINARY, Source
from spacy_fewner.lexicon.folding import Folding
from spacy_fewner.lexicon.matching import Lexicon
from spacy_fewner.records import Mention
from spacy_fewner.words import word_offsets

from .support import reusing_files, save
from .test_annotations import EXPORTS, NER, TEXT, WEBANNO

TEI = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE TEI [<!ENTITY de "de">]>
<TEI><teiHeader/><text><p xml:id="a"><persName ref="#z">Zoë &de; <placeName>Rou-<lb
break="no"/>en</placeName></persName><note>A <del>b</del></note> <choice><sic>lft</sic>
<corr>left</corr></choice> <![CDATA[<&]]> <rs type="x">&amp;c</rs></p></text></TEI>"""
SEEDS = {
    **EXPORTS,
    "custom.tsv": WEBANNO,
    "hipe.tsv": "TOKEN\tNE-COARSE-LIT\tNE-NESTED\tNEL-LIT\tMISC\n# text = A.\n"
    "A\tB-org\tB-loc.a\tQ7\tNoSpaceAfter\n.\tO\tO\t_\tEndOfSentence\n",
    "partial.jsonl": '{"text": "a😀\\r\\nb", "spans": [{"start": 0, "end": 1, "label": '
    '"X", "score": 0.5, "kb_id": "1", "text": "a"}], "rejected": [[4, 5, "X"]], '
    '"complete": ["X"]}',
    "edition.tei": TEI,
    "brat.ann": "T1\tPERS 0 6;7 12\tZoë de Rouen\nT2\tLOC 7 12\tRouen\n"
    "N1\tR T1 id:1\tZ\n",
    "names.csv": 'Index\nName;Type;Variants;ID\n"Zoë; Z";PERS;Zoe|Zoey;1\n'
    "Rouen;LOC;;2\n",
    "texts.csv": 'id,text,label,description\n1,"Zoë ""de""\nRouen",LOC,a place\n',
    "sheet.csv": "verdict,term,label,reason,context 1\nyes,Zoë,PERS,new,a ⟦Zoë⟧ b\n"
    "no,de,LOC,disputed,⟦de⟧\n",
    "ruler.jsonl": '{"label": "X", "pattern": [{"LOWER": "a"}], "id": "1"}\n'
    '{"label": "X", "pattern": "b c"}\n',
    "cas.xmi": '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.'
    'ecore" xmlns:t="http:///de/tudarmstadt/ukp/dkpro/core/api/ner/type.ecore">'
    '<t:NamedEntity xmi:id="2" sofa="1" begin="0" end="3" value="PERS"/><cas:Sofa '
    f'xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="{TEXT}"/>'
    '<cas:View sofa="1" members="2"/></xmi:XMI>',
}
TYPES = (
    '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>'
    f"<typeDescription><name>{NER}</name><supertypeName>uima.tcas.Annotation"
    "</supertypeName><features><featureDescription><name>value</name><rangeTypeName>"
    "uima.cas.String</rangeTypeName></featureDescription></features></typeDescription>"
    "</types></typeSystemDescription>"
)
NOISE = [*'\t\n\r |[]{}<>/#-_:;,09"\\\0😀\u0301\ufeff\x85²', "\\ud83d", "null", "1e999"]


def lay_out(folder):
    """The files that some formats need beside them."""
    save(folder, "brat.txt", TEXT), save(folder, "TypeSystem.xml", TYPES)


@contextmanager
def or_refused(path):
    try:
        yield
    except InputError as error:
        if str(path.with_suffix("")) not in str(error):
            raise


def exercise(path):
    """Read the file in every way, and count what is read, which must be fit to use."""
    done = 0
    with or_refused(path):
        for record in read_labelled(path, notes=Notes()):
            assert json.loads(json_line(labelled_fields(record)).encode())
            assert all(span.label.strip().encode() for span in record.spans)
            done += 1
    with or_refused(path):
        for record in read_texts(path, notes=Notes(), on_fault=lambda _: None):
            done += len(record.text.encode())
    if path.suffix in (".csv", ".tsv", ".jsonl"):
        with or_refused(path):
            dictionary = read_dictionary(path, notes=Notes())
            json.dumps(vars(dictionary), ensure_ascii=False).encode()
            done += len(Lexicon(dictionary, Folding()).find(dictionary.terms[0]))
    if path.suffix == ".csv":
        with or_refused(path):
            read_exclusions(path)
        with or_refused(path):
            read_descriptions(path, ["LOC"])
    if path.suffix == ".tei":
        with or_refused(path):
            tag_every_word(path)
    return done


def tag_every_word(path):
    tagger = TeiTagger(Source(path, path.name, False, ORDINARY, Notes()))
    records = [
        replace(r, spans=tuple(Mention(*word, "W") for word in word_offsets(r.text)))
        for r in tagger.records()
    ]
    tagged = save(path.parent, "tagged.xml", tagger.tagged(records))
    texts = [record.text for record in read_texts(tagged, notes=Notes())]
    assert texts == [record.text for record in records]


# Files on which a fuzzer has found a fault.
FOUND = [
    ("edition.tei", "<TEI><p><choice><sic>a</sic>_<corr>b</corr></choice></p></TEI>"),
]


@pytest.mark.parametrize("name", SEEDS)
def test_an_undamaged_file_is_read(tmp_path, name):
    lay_out(tmp_path)
    assert exercise(save(tmp_path, name, SEEDS[name]))


@pytest.mark.parametrize(("name", "content"), FOUND, ids=range(len(FOUND)))
def test_what_fuzzing_found_is_read_or_refused_by_name(tmp_path, name, content):
    lay_out(tmp_path)
    exercise(save(tmp_path, name, content))


EDITS = st.tuples(st.integers(0, 999), st.integers(0, 9), st.sampled_from(["", *NOISE]))


@pytest.mark.parametrize("name", SEEDS)
@settings(reusing_files, max_examples=20)
@given(st.lists(EDITS, max_size=3))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, name, edits):
    content = SEEDS[name]
    for place, cut, noise in edits:
        place %= len(content)
        content = content[:place] + noise + content[place + cut :]
    lay_out(tmp_path)
    exercise(save(tmp_path, name, content))
