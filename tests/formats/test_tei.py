import re
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from spacy_fewner.errors import InputError
from spacy_fewner.formats.markup.tagging import CROSSING, SEALED, TAKEN, TeiTagger
from spacy_fewner.formats.notes import Notes
from spacy_fewner.formats.source import Layout, Source
from spacy_fewner.records import Mention

from ..support import crosses, marked
from .support import read, reusing_files, save

HEADER = "<teiHeader><title>By <persName>Zoë</persName> of Rouen</title></teiHeader>"


def tei(body, prolog=""):
    return f"{prolog}<TEI xmlns='http://www.tei-c.org/ns/1.0'>{HEADER}<text>{body}</text></TEI>"


def tag(path, find, **layout):
    """The file with the spans that `find` gives each text, and the notes."""
    notes = Notes()
    tagger = TeiTagger(Source(path, path.name, False, Layout(**layout), notes))
    records = [replace(r, spans=tuple(find(r.text))) for r in tagger.records()]
    return tagger.tagged(records), notes


def names(**labels):
    return lambda text: [
        Mention(*match.span(), label)
        for label, pattern in labels.items()
        for match in re.finditer(pattern, text)
    ]


def test_the_text_is_what_a_reader_sees(tmp_path):
    body = """<div xml:id="d1"><head>Sale</head><p>To <rs type="buyer"><persName
        ref="#z">Zoë<note>Of <name type="place">Caen</name>.</note>
        de <placeName>Pon-
        <lb break="no"/>toise </placeName></persName></rs>and<lb/>to <choice>
        <abbr>S.</abbr> <expan>Saint</expan></choice>-<lb break="no"/>Denis<del>x</del>
        <app><rdg><placeName>Metz</placeName></rdg><lem>here</lem></app>,
        <name>Ivo</name></p></div>"""
    records, notes = read(save(tmp_path, "a.xml", tei(body)))
    assert records == [
        marked("Sale"),
        marked("To [[Zoë de [Pontoise|LOC]|PERS]|buyer] and to Saint-Denis here, Ivo"),
        marked("Of [Caen|LOC]."),
    ]
    assert records[1].spans[0].identifier == "#z"
    assert records[1].fields == {"file": "a.xml", "line": 1, "doc": "d1"}
    assert "line 6: <placeName>" in notes
    assert "line 7: 'Ivo'" in notes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("to  Zoë\r\n de Rouen.", "to  <P>Zoë\r\n de <L>Rouen</L></P>."),
        ("Rou-\n<lb break='no'/>en", "<L>Rou-\n<lb break='no'/>en</L>"),
        ("Rou<pc>-</pc><lb break='no' />en", "<L>Rou<pc>-</pc><lb break='no' />en</L>"),
        (
            "<choice><sic>Roen</sic><corr>Rouen</corr></choice>",
            "<L><choice><sic>Roen</sic><corr>Rouen</corr></choice></L>",
        ),
        (
            "<choice><abbr>Z.</abbr><expan>Zoë</expan></choice> de Rouen",
            "<P><choice><abbr>Z.</abbr><expan>Zoë</expan></choice> de <L>Rouen</L></P>",
        ),
        (
            "<w>Zoë</w> <w>de</w> <w>Rouen</w>",
            "<P><w>Zoë</w> <w>de</w> <L><w>Rouen</w></L></P>",
        ),
        ("Zoë de <hi> Rouen </hi>", "<P>Zoë de <hi> <L>Rouen</L> </hi></P>"),
        (
            "Zo&#xEB; de R<!-- ? -->oue&n; &amp;",
            "<P>Zo&#xEB; de <L>R<!-- ? -->oue&n;</L></P> &amp;",
        ),
        (
            "Zoë<note>Rouen</note> de <L>Rouen</L>",
            "<P>Zoë<note><L>Rouen</L></note> de <L>Rouen</L></P>",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_tags_are_added_and_no_other_byte_changes(tmp_path, before, after, encoding):
    def file(body):
        body = body.replace("P>", "persName>").replace("L>", "placeName>")
        declared = encoding.removesuffix("-sig")
        prolog = f"<?xml version='1.0' encoding='{declared}'?>"
        prolog += "<!DOCTYPE TEI [<!ENTITY n 'n'>]>"
        return tei(f"<p  n = '1'>{body}</p>", prolog).encode(encoding)

    find = names(PERS="Zoë de Rouen", LOC="Rouen")
    assert tag(save(tmp_path, "a.xml", file(before)), find) == (file(after), {})
    assert tag(save(tmp_path, "a.xml", file(after)), find) == (file(after), {})


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("Zoë <hi>de Rouen left</hi>", CROSSING),
        ("<hi>To Zoë</hi> de Rouen", CROSSING),
        ("<orgName>Zoë de Rouen</orgName>", TAKEN),
        ("<![CDATA[To Zoë de Rouen]]>", SEALED),
        ("&long;", SEALED),
        ("&tagged; de Rouen", SEALED),
    ],
)
def test_a_span_that_cannot_be_tagged_is_reported(tmp_path, body, problem):
    entities = "<!ENTITY long 'To Zoë de Rouen'><!ENTITY tagged 'To <hi>Zoë</hi>'>"
    path = save(
        tmp_path, "a.xml", tei(f"\n<p>{body}</p>", f"<!DOCTYPE TEI [{entities}]>")
    )
    content, notes = tag(path, names(PERS="Zoë de Rouen"))
    assert content == path.read_bytes()
    assert notes == {problem: [f"{path}, line 2: 'Zoë de Rouen' (PERS)"]}


def test_labels_map_to_elements_and_identifiers_to_ref(tmp_path):
    source = '<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:p>a b c</t:p></t:TEI>'
    spans = [
        Mention(0, 1, "PER", None, "#a&b"),
        Mention(2, 3, "SHIP"),
        Mention(4, 5, '<"'),
    ]
    elements = [("PER", "persName"), ("SHIP", "name:ship")]
    content, _ = tag(
        save(tmp_path, "a.xml", source), lambda _: spans, elements=elements
    )
    assert content.decode() == source.replace(
        "a b c",
        '<t:persName ref="#a&amp;b">a</t:persName> <t:name type="ship">b</t:name> '
        "<t:rs type='&lt;\"'>c</t:rs>",
    )
    (record,), _ = read(save(tmp_path, "a.xml", content), elements=elements)
    assert list(record.spans) == spans
    with pytest.raises(InputError, match="two labels"):
        read(tmp_path / "a.xml", elements=[("A", "name"), ("B", "name")])


LEAVES = [
    "a",
    "bé",
    " ",
    "\n ",
    "-",
    "😀",
    "&amp;",
    "<lb/>",
    "<lb break='no'/>",
    "<!--c-->",
]
WRAPPERS = ["hi", "w", "note", "p", "del", "orgName", "quote"]
MARKUP = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=5).map("".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from(WRAPPERS), inner)
        | st.builds(
            "<choice><sic>{}</sic> <corr>{}</corr></choice>".format, inner, inner
        )
    ),
    max_leaves=20,
)


@reusing_files
@given(st.lists(MARKUP, min_size=2, max_size=4).map("".join), st.randoms())
def test_every_span_is_read_back_or_reported(tmp_path, body, random):
    wanted = []

    def find(text):
        visible = [i for i, character in enumerate(text) if character != " "]
        pairs = {tuple(sorted(random.choices(visible, k=2))) for _ in range(3)}
        wanted.append({Mention(a, b + 1, "PERS") for a, b in pairs})
        return wanted[-1]

    path = save(tmp_path, "a.xml", tei(f"<p>{body}</p>"))
    before, _ = read(path)
    content, notes = tag(path, find)
    etree.fromstring(content)
    untagged = re.sub(rb"</?persName>", b"", content)
    assert untagged == re.sub(rb"</?persName>", b"", path.read_bytes())
    after, _ = read(save(tmp_path, "b.xml", content))
    assert [record.text for record in after] == [record.text for record in before]
    lost = 0
    for old, new, own in zip(before, after, wanted, strict=True):
        assert set(old.spans) <= set(new.spans) <= {*old.spans, *own}
        assert not any(
            crosses((a.start, a.end), (b.start, b.end))
            for a, b in combinations(new.spans, 2)
        )
        lost += len(own - set(new.spans))
    assert lost == sum(map(len, notes.values()))
