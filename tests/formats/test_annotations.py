"""One sentence, as each annotation tool exports it."""

import json
import re

import cassis
import pytest

from spacy_fewner.errors import InputError
from spacy_fewner.formats.reading import read_texts
from spacy_fewner.records import Mention, Record

from ..support import marked
from .support import as_windows_saves, read, save

TEXT = "Zoë de Rouen left"
EXPECTED = marked("[Zoë de [Rouen|LOC]|PERS] left")
SPANS = [(0, 12, "PERS"), (7, 12, "LOC")]
OBJECTS = [{"start": a, "end": b, "label": label} for a, b, label in SPANS]
REGIONS = [
    {"start": a, "end": b, "text": TEXT[a:b], "labels": [x]} for a, b, x in SPANS
]
SUBMITTED = {"result": [{"type": "labels", "value": region} for region in REGIONS]}
NER = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"


def columns(*tags, separator="\t"):
    rows = zip(TEXT.split(), *map(str.split, tags), strict=True)
    return "".join(separator.join(row) + "\n" for row in rows)


EXPORTS = {
    "prodigy.jsonl": json.dumps({"text": TEXT, "spans": OBJECTS, "answer": "accept"}),
    "doccano.jsonl": json.dumps({"id": 1, "text": TEXT, "label": SPANS}),
    "doccano-old.jsonl": json.dumps({"data": TEXT, "labels": SPANS}),
    "doccano-relations.jsonl": json.dumps(
        {
            "text": TEXT,
            "entities": [
                {"start_offset": a, "end_offset": b, "label": x} for a, b, x in SPANS
            ],
        }
    ),
    "studio.json": json.dumps(
        [{"data": {"ner": TEXT}, "annotations": [SUBMITTED, {"was_cancelled": True}]}],
        indent=2,
    ),
    "studio-task.json": json.dumps(
        {"data": {"text": TEXT}, "annotations": [SUBMITTED]}, indent=2
    ),
    "studio-min.json": json.dumps([{"text": TEXT, "label": REGIONS}]),
    "iob2.conll": columns("B-PERS I-PERS I-PERS O", "O O B-LOC O"),
    "iob1.txt": columns("I-PERS I-PERS I-PERS O", "O O I-LOC O", separator=" "),
    "bilou.tsv": columns("B-PERS I-PERS L-PERS O", "O O U-LOC O"),
    "bioes.iob": columns("B-PERS I-PERS E-PERS O", "O O S-LOC O"),
    "bmes.conll": columns("B-PERS M-PERS E-PERS O", "O O S-LOC O"),
    "quoted.tsv": re.sub(r"\S+", r'"\g<0>"', columns("B-PERS I-PERS I-PERS|B-LOC O")),
    "tags-first.txt": "B-PERS O Zoë\nI-PERS O de\nI-PERS B-LOC Rouen\nO O left\n",
    "stacked.conll": columns("B-PERS I-PERS I-PERS|B-LOC O"),
    "chunks.txt": "-DOCSTART- -X- -X- O O\n\n"
    + columns(
        "N P N V",
        "B-NP B-PP B-NP B-VP",
        "B-PERS I-PERS I-PERS O",
        "O O B-LOC O",
        separator=" ",
    ),
    "titled.tsv": "My corpus\n\nWord\tOuter\tInner\n"
    + columns("B-PERS I-PERS I-PERS O", "O O B-LOC O").replace("\n", "\t\n")
    + "\t\t\n",
    "numbered.tsv": "#\tsource\t[2014]\n1\tZoë\tB-PERS\tO\n2\tde\tI-PERS\tO\n"
    "3\tRouen\tI-PERS\tB-LOC\n4\tleft\tO\tO\n",
    "typed.txt": "\n[[Zoë de [[Rouen| LOC]]|PERS]] left\n\n",
    "pubtator.txt": "7|t|Zoë de Rouen\n7|a|left\n7\t0\t12\tZoë de Rouen\tPERS\t-1\n"
    "7\t7\t12\tRouen\tLOC\tQ1\n7\tCID\tQ1\tQ2\n\n",
    "inline.xml": "<doc><s><PERS>Zoë de <LOC>Rouen</LOC></PERS>\n<i>left</i></s></doc>",
    "typed.xml": '<s><E TYPE="PERS">Zoë de <E TYPE="o#LOC">Rouen</E></E> left</s>',
    "inception.tsv": f"#FORMAT=WebAnno TSV 3.3\n#T_SP={NER}|identifier|value\n\n\n"
    f"#Text={TEXT}\n1-1\t0-3\tZoë\t*[1]\tPERS[1]\t\n1-2\t4-6\tde\t*[1]\tPERS[1]\t\n"
    "1-3\t7-12\tRouen\t*[1]|Q1[2]\tPERS[1]|LOC[2]\t\n1-4\t13-17\tleft\t_\t_\t\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_alike_however_it_is_saved(tmp_path, name):
    for content in (EXPORTS[name], *as_windows_saves(EXPORTS[name])):
        assert read(save(tmp_path, name, content))[0] == [EXPECTED]


@pytest.mark.parametrize("name", [name for name in EXPORTS if "ë" in EXPORTS[name]])
def test_windows_1252_is_named(tmp_path, name):
    with pytest.raises(InputError, match=r"line \d.*encoding"):
        read(save(tmp_path, name, EXPORTS[name].encode("cp1252")))


def test_a_folder_mixes_formats_and_names_what_it_passes_over(tmp_path):
    for name, content in {
        **EXPORTS,
        "notes.docx": "",
        "guide.txt": "Mark names",
    }.items():
        save(tmp_path, name, content)
    records, notes = read(tmp_path)
    assert records == [EXPECTED] * len(EXPORTS)
    assert "notes.docx" in notes
    assert "guide.txt" in notes


@pytest.mark.parametrize("name", ["pubtator.txt", "inception.tsv"])
def test_identifiers_are_read(tmp_path, name):
    (record,), _ = read(save(tmp_path, name, EXPORTS[name]))
    assert [span.identifier for span in record.spans] == ["", "Q1"]


def test_prodigy_s_answers(tmp_path):
    person = [OBJECTS[0]]
    rows = [
        {"text": TEXT, "spans": person, "answer": "accept", "_view_id": "ner"},
        {"text": TEXT, "spans": person, "answer": "reject", "_view_id": "ner"},
        {"text": TEXT, "spans": person, "answer": "reject", "_view_id": "ner_manual"},
        {"text": TEXT, "spans": person, "answer": "ignore"},
        {"text": TEXT, "answer": "accept"},
    ]
    records, notes = read(save(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows))))
    spans = (Mention(0, 12, "PERS"),)
    assert records == [
        Record(TEXT, spans, (), False),
        Record(TEXT, (), spans, False),
        Record(TEXT),
    ]
    assert "line 3" in notes
    assert "line 4" in notes


def test_label_studio_s_predictions_are_not_gold(tmp_path):
    tasks = [{"data": {"text": TEXT}, "predictions": [SUBMITTED]}]
    records, notes = read(save(tmp_path, "a.json", json.dumps(tasks)))
    assert records == []
    assert "no submitted annotation" in notes


def test_hipe_s_spacing_nesting_and_links(tmp_path):
    rows = [
        "TOKEN NE-COARSE-LIT NE-FINE-LIT NE-NESTED NEL-LIT MISC",
        "St B-org B-org.ent B-loc.adm.town Q7 NoSpaceAfter",
        ". I-org I-org.ent I-loc.adm.town Q7 EndOfSentence",
        "Gallen I-org I-org.ent I-loc.adm.town Q7 EndOfLine",
        "AG I-org I-org.ent O Q7 NoSpaceAfter",
        ". O O O _ EndOfLine|EndOfSentence",
        "Bern B-loc B-loc.adm.town O NIL _",
    ]
    lines = [row.replace(" ", "\t") for row in rows]
    path = save(
        tmp_path,
        "a.tsv",
        "\n".join([lines[0], "# hipe2022:document_id = D1", *lines[1:]]),
    )
    records, notes = read(path)
    assert records == [marked("[[St. Gallen|loc] AG|org]."), marked("[Bern|loc]")]
    assert [span.identifier for r in records for span in r.spans] == ["", "Q7", ""]
    assert records[1].fields["doc"] == "D1"
    assert "NE-FINE-LIT" in notes
    fine, _ = read(path, columns={"tags": ["NE-FINE-LIT"]})
    assert fine[1].spans[0].label == "loc.adm.town"


def test_bare_labels_and_neighbours(tmp_path):
    bare = "Ana PERS\nLee PERS\nleft O\nat O\nonce O\n"
    assert read(save(tmp_path, "a.txt", bare))[0] == [
        marked("[Ana Lee|PERS] left at once")
    ]
    iob1 = "Ana I-PERS\nLee B-PERS\n# I-LOC\n"
    assert read(save(tmp_path, "a.conll", iob1))[0] == [
        marked("[Ana|PERS] [Lee|PERS] [#|LOC]")
    ]


def test_a_first_row_with_a_broken_tag_is_reported(tmp_path):
    _, notes = read(save(tmp_path, "a.conll", "Ana\tBX\nLee\tB-X\nleft\tO\n"))
    assert "a.conll, line 1" in notes


@pytest.mark.parametrize(
    "text", ["Activated B-cell lines", "Dear Ana\nI write\nTel 1\tE-mail me", "a [[b]]"]
)
def test_prose_is_not_taken_for_annotation(tmp_path, text):
    assert [record.text for record in read_texts(save(tmp_path, "a.txt", text))] == [
        text
    ]


def test_brat_joins_lines_and_reports_gaps(tmp_path):
    save(tmp_path, "a.txt", "Zoë de\nRouen and Lee")
    lines = [
        "T1\tPERS 0 6;7 12\tZoë de Rouen",
        "T2\tPERS 0 3;17 20\tZoë Lee",
        "R1\tKnows Arg1:T1 Arg2:T2",
        "N1\tReference T1 Wikidata:Q1\tZoë",
    ]
    for content in as_windows_saves("\n".join(lines)):
        path = save(tmp_path, "a.ann", content)
        for given_path in (tmp_path, path, tmp_path / "a.txt"):
            (record,), notes = read(given_path)
            assert record == marked("[Zoë de\nRouen|PERS] and Lee")
            assert record.spans[0].identifier == "Wikidata:Q1"
            assert "a.ann, line 2: 'Zoë … Lee' (PERS)" in notes


def test_brat_s_inverted_span_is_named(tmp_path):
    save(tmp_path, "a.txt", TEXT), save(tmp_path, "a.ann", "T1\tLOC 12 7\tRouen")
    with pytest.raises(InputError, match=r"a\.ann, line 1: the span 12 7 does not end"):
        read(tmp_path)


def test_an_editor_s_brackets_in_the_typed_form(tmp_path):
    path = save(tmp_path, "a.txt", "[[[Ana|PERS]]] and [[[L]ee|PERS]] [a [b]]")
    (record,), _ = read(path)
    assert record.text == "[Ana] and [L]ee [a [b]]"
    assert record.spans == (Mention(1, 4, "PERS"), Mention(10, 15, "PERS"))


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Name|ROLE_webanno.custom.Name:of_webanno.custom.L|webanno.custom.Name|kind
#T_SP=webanno.custom.Mood|tone


#Text=😀 a\\\\b
#Text=Rouen-based
1-1\t0-2\t😀\tX\t_\t_\t_\tglad
1-2\t3-6\ta\\\\b\tX\t*\t*\t*\t_
1-3\t7-18\tRouen-based\tX\t_\t_\t_\t_
1-3.1\t7-12\tRouen\t_\t*\t*\tLOC\\_x\t_

#Text=Lee
2-1\t19-22\tLee\tX\t*\t*\tPERS\t_
"""


def test_webanno_s_custom_layers_subtokens_and_utf_16(tmp_path):
    path = save(tmp_path, "a.tsv", WEBANNO)
    with pytest.raises(InputError, match=r"--layer with one of Name\.kind, Mood\.tone"):
        read(path)
    records, notes = read(path, layer="Name")
    assert records == [marked("😀 a\\b\n[Rouen|LOC_x]-based\n[Lee|PERS]")]
    assert "without a label" in notes


@pytest.fixture
def cas_folder(tmp_path):
    types = cassis.TypeSystem()
    entity = types.create_type(NER)
    for feature in ("value", "identifier"):
        types.create_feature(entity, feature, "uima.cas.String")
    cas = cassis.Cas(types)
    cas.sofa_string = f"😀 {TEXT}"
    for start, end, label in SPANS:
        cas.add(entity(begin=start + 2, end=end + 2, value=label, identifier=label * 2))
    cas.to_xmi(tmp_path / "a.xmi")
    types.to_xml(tmp_path / "TypeSystem.xml")
    return tmp_path


def test_cas_xmi(cas_folder):
    assert 'begin="3"' in (cas_folder / "a.xmi").read_text("utf-8")
    (record,), notes = read(cas_folder)
    assert record == marked("😀 [Zoë de [Rouen|LOC]|PERS] left")
    assert (record.spans[1].identifier, notes) == ("LOCLOC", "")


@pytest.mark.parametrize("name", ["a.xmi", "TypeSystem.xml", "tei.xml"])
def test_xml_reads_no_external_entity(cas_folder, name):
    secret = save(cas_folder, ".secret", "hidden")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    save(cas_folder, name, f"{doctype}<TEI><p>&x;</p></TEI>")
    with pytest.raises(InputError, match=f"{name}, line 1: .* never read"):
        read(cas_folder)


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "a\tO\nb\tB-X\nc\tBX\n", "line 3: .* lacks a tag"),
        ("a.conll", "a\tO\nb\tO\nc\n", "line 3: .* lacks a tag"),
        ("a.conll", "a\tO\n\tB-X\n", "line 2: the row has no token"),
        ("a.conll", "a\tb\n", "no column holds tags"),
        ("a.txt", "Ana left", "plain text has no spans"),
        ("a.txt", "x\n[[Ana|PERS] left", "line 2: .* is not closed"),
        ("a.txt", "[[Ana]] left", "line 1: .* has no label"),
        ("a.txt", "[[Ana|PERS]] [Lee|PERS]]", r"has no \[\[ before it"),
        ("a.txt", "7|t|Ana\n7\t0\t3\tLee\tPERS\n", "line 2 quotes 'Lee'"),
        ("a.ann", "T1\tPERS 0 3\tAna", "a.txt, must lie beside it"),
        ("a.xmi", "<a/>", "TypeSystem.xml"),
        ("a.csv", "term,label\nAna,PERS", "as --dictionary"),
        ("a.xlsx", "not a workbook", "cannot open the workbook"),
        ("a.zip", "", "Unpack"),
        ("a.xml", "<a>\n<b></a>", "line 2, column 6: broken XML"),
        ("a.xml", "<a>" * 300, "limit of 200 levels"),
        ("a.xml", '<!DOCTYPE a SYSTEM "a.dtd"><a>&eacute;</a>', "&eacute; comes from"),
        (
            "a.xml",
            f'<!DOCTYPE a [<!ENTITY e0 "{"a" * 999}">{LAUGHS}]><a>&e9;</a>',
            "20 times its size",
        ),
    ],
    ids=range(18),
)
def test_a_fault_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(tmp_path, name, content))
