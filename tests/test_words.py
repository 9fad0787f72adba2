import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.words import split_into_words, word_offsets


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("IL-2-mediated", ["IL", "-", "2", "-", "mediated"]),
        ("Acme Inc.)", ["Acme", "Inc", ".", ")"]),
        ("Ve\u0301zelay", ["Ve\u0301zelay"]),
        ("去北京abc", ["去", "北", "京", "abc"]),
        ("दिल्ली में", ["दिल्ली", "में"]),
    ],
)
def test_words(text, words):
    assert split_into_words(text) == words


@given(st.text())
def test_words_hold_every_visible_character_once(text):
    words = [text[start:end] for start, end in word_offsets(text)]
    assert "".join(words) == "".join(text.split())
