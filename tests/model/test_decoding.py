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
