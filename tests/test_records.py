import pytest
from hypothesis import given

from spacy_fewner.errors import InputError
from spacy_fewner.nesting import flat_view, inner_mentions
from spacy_fewner.records import MAX_TEXT_CHARACTERS, Mention, Record, merge_passes

from .support import MENTIONS, marked


def test_passes_over_one_text_are_merged():
    people = marked("[Ana|PERS] of Rouen", complete=frozenset({"PERS"}))
    places = marked("Ana of [Rouen|LOC]", complete=frozenset({"LOC"}))
    assert merge_passes([people, marked("Other"), places]) == [
        marked("[Ana|PERS] of [Rouen|LOC]", complete=frozenset({"PERS", "LOC"})),
        marked("Other"),
    ]


def test_a_span_cannot_be_marked_in_one_pass_and_rejected_in_another():
    rejection = Record("Ana", rejected=(Mention(0, 3, "PERS"),))
    with pytest.raises(InputError, match="both a span and rejected"):
        merge_passes([marked("[Ana|PERS]"), rejection])


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="10,000,000 characters"):
        Record("a" * (MAX_TEXT_CHARACTERS + 1))


def test_the_flat_view_keeps_outer_spans():
    record = marked("[Ana of [Rouen|LOC]|PERS] in [Paris|LOC]")
    assert flat_view(record.spans) == [Mention(0, 12, "PERS"), Mention(16, 21, "LOC")]


@given(MENTIONS)
def test_inner_mentions_lie_within_a_longer_one(spans):
    assert inner_mentions(spans) == {
        a
        for a in spans
        for b in spans
        if b.start <= a.start and a.end <= b.end and b.end - b.start > a.end - a.start
    }
