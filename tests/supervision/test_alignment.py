from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.supervision.alignment import align, choose_max_width
from spacy_fewner.supervision.splitting import split_record
from spacy_fewner.supervision.targets import Labelled, SpanTargets
from spacy_fewner.words import word_offsets

from ..support import marked, records


def test_a_span_inside_a_word_is_reported_and_left_unknown():
    record = marked("[Ana|PERS] saw [Paris|LOC]ians", origin="a.jsonl, line 3")
    alignment = align(record, word_offsets(record.text))
    assert alignment.targets == SpanTargets([Labelled(0, 1, "PERS")], unknown=[(2, 3)])
    assert (alignment.reachable, alignment.total) == (1, 2)
    assert alignment.problems == [
        "a.jsonl, line 3: 'Paris' (LOC) is not used: "
        "it starts or ends inside a word of 'Parisians'."
    ]


@given(records())
def test_every_span_is_reachable_or_reported(record):
    words = word_offsets(record.text)
    alignment = align(record, words)
    assert alignment.reachable + len(alignment.problems) == len(record.spans)
    placed = {
        (words[a][0], words[b - 1][1], c) for a, b, c, _ in alignment.targets.positive
    }
    assert placed <= {(s.start, s.end, s.label) for s in record.spans}


def test_the_width_is_at_least_twelve_and_grows_with_the_data():
    widths = [choose_max_width([SpanTargets([Labelled(0, n, "A")])]) for n in (1, 40)]
    assert widths == [12, 50]


@given(records(), st.integers(3, 8))
def test_excerpts_keep_all_text_and_spans(record, max_words):
    text, spans = "", []
    for excerpt in split_record(record, max_words=max_words):
        spans += [(s.start + len(text), s.end + len(text)) for s in excerpt.spans]
        text += excerpt.text
        assert excerpt.complete == record.complete
    assert text == record.text
    assert sorted(spans) == sorted((s.start, s.end) for s in record.spans)


def test_excerpts_end_with_a_sentence_where_they_can():
    excerpts = split_record(marked("a b c d. e f g h i"), max_words=7)
    assert [excerpt.text for excerpt in excerpts] == ["a b c d. ", "e f g h i"]
