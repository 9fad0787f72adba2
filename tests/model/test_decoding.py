from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.model.decoding import ScoredSpan, drop_crossing

from ..support import BOUNDS, crosses


@given(st.lists(st.tuples(BOUNDS, st.floats(0, 1)), unique_by=lambda x: x[1]))
def test_decoding_equals_the_plain_greedy_search(scored):
    spans = [ScoredSpan(*bounds, "A", score) for bounds, score in scored]
    expected = []
    for span in sorted(spans, key=lambda span: -span.score):
        if not any(crosses(span, kept) or span[:2] == kept[:2] for kept in expected):
            expected.append(span)
    assert drop_crossing(spans) == expected


def test_a_nesting_that_is_ruled_out_loses_its_weaker_span():
    outer = ScoredSpan(0, 3, "A", 0.8)
    same, other = ScoredSpan(0, 1, "A", 0.7), ScoredSpan(2, 3, "B", 0.6)
    assert drop_crossing([outer, same, other], {("A", "A"), ("B", "A")}) == [
        outer,
        other,
    ]
