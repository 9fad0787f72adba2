import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from spacy_fewner.errors import InputError
from spacy_fewner.lexicon.diagnosis import likely_cause
from spacy_fewner.lexicon.folding import Folding
from spacy_fewner.lexicon.matching import Lexicon, longest_only
from spacy_fewner.lexicon.variants import VariantIndex
from spacy_fewner.records import Dictionary


def lexicon(*terms, folding=None, label="X", **options):
    dictionary = Dictionary(list(terms), [label] * len(terms), [""] * len(terms))
    return Lexicon(dictionary, folding or Folding(), **options)


def surfaces(lexicon, text):
    return [text[match.start : match.end] for match in lexicon.find(text)]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("Jehan de Poissy", "JEHAN  de\r\nPoissy"),
        ("Orléans", "Orleans"),
        ("Orleans", "Orle\u0301ans"),
        ("Pontoise", "Pon-\ntoise"),
        ("Pontoise", "Pon¬ toise"),
        ("Pontoise", "Pon\u00adtoise"),
        ("Saint-Denis", "Saint-\nDenis"),
        ("Saint-Denis", "Saint Denis"),
        ("Preussen", "Preuſſen"),
        ("Preussen", "Preußen"),
        ("Caesar", "Cæsar"),
        ("Griffin", "Griﬃn"),
        ("d'Arc", "d’Arc"),
        ("北京", "北京"),
    ],
)
def test_folding_keeps_the_original_offsets(term, written):
    assert surfaces(lexicon(term), f"İ😀ﬁ {written}, etc.") == [written]


@pytest.mark.parametrize(
    ("folding", "written"),
    [
        (Folding(uv=True), "Siluestre"),
        (Folding(ijy=True), "Sylvestre"),
        (Folding(rules=[["str", "tr"]]), "Silvetre"),
    ],
)
def test_optional_folding(folding, written):
    assert surfaces(lexicon("Silvestre"), written) == []
    assert surfaces(lexicon("Silvestre", folding=folding), written) == [written]


def test_a_malformed_rule_is_refused():
    with pytest.raises(InputError, match="not a pair"):
        Folding(rules=[["a b", "c"]])


@pytest.mark.parametrize("text", ["BenchMarking", "Marks", "Bench-\nMark", "Mark2"])
def test_no_match_inside_a_word(text):
    assert surfaces(lexicon("Mark"), text) == []


WORDS = st.lists(st.sampled_from(["a", "b", "ab", "ba"]), min_size=1, max_size=12)


@given(WORDS, st.lists(WORDS.map(lambda w: " ".join(w[:3])), min_size=1, unique=True))
def test_matches_equal_a_regular_expression(words, terms):
    text = " ".join(words)
    expected = {
        (hit.start(), hit.start() + len(term), entry)
        for entry, term in enumerate(terms)
        for hit in re.finditer(rf"\b(?={term}\b)", text)
    }
    assert {match[:3] for match in lexicon(*terms).find(text)} == expected


def test_nested_or_longest():
    matches = lexicon("Poissy", "Jehan de Poissy", "Jehan").find("Jehan de Poissy")
    assert [match.entry for match in matches] == [1, 2, 0]
    assert [match.entry for match in longest_only(matches)] == [1]


def test_a_common_word_is_not_a_name_unless_the_corpus_is_lower_case():
    names = lexicon("CAT", "Rose", "Bath")
    assert surfaces(names, "The Cat, CAT, a cat, Rose rose, a bath") == ["CAT", "Rose"]
    assert surfaces(names, "rose went to bath") == ["rose", "bath"]
    names.learn_casing(["Rose went to Bath."])
    assert surfaces(names, "a rose") == []


def test_a_label_that_the_corpus_writes_in_lower_case_matches_so():
    drugs = lexicon("Aspirin", "Heparin", "Morphine", "TOR")
    text = "Give aspirin, heparin or morphine on the tor."
    drugs.learn_casing([text])
    assert surfaces(drugs, text) == ["aspirin", "heparin", "morphine"]


def test_the_exclusion_list_is_folded_too():
    assert surfaces(lexicon("Été", "Paris", exclude=["ETE"]), "Été, Paris") == ["Paris"]


def test_approximate_matches():
    names = lexicon("Jehan de Poissy", "Rouen", "IL12345", "Ana", max_edits=1)
    text = "Jehan de Poyssy, Rouen, Ronen, IL12346, Ane"
    assert surfaces(names, text) == ["Jehan de Poyssy", "Rouen", "Ronen"]
    assert [match.exact for match in names.find(text)] == [False, True, False]


SPELLINGS = st.text("ab", min_size=1, max_size=12)


@given(st.sets(SPELLINGS, max_size=30), SPELLINGS, st.integers(1, 2))
def test_the_index_equals_comparing_every_word(words, word, edits):
    near = {
        other: distance
        for other in words
        if len(other) >= 5
        and (distance := Levenshtein.distance(word, other))
        <= min(edits, len(other) // 5)
    }
    nearest = sorted(other for other in near if near[other] == min(near.values()))
    assert VariantIndex(words, edits).nearest(word) == nearest


@pytest.mark.parametrize(
    ("term", "label", "cause"),
    [
        ("PERS", "Jehan", "swapped"),
        ("Rouen (Normandie)", "X", "catalogue"),
        ("OrlÃ©ans", "X", "garbled"),
        ("Москва", "X", "Cyrillic script and the texts in Latin"),
        ("Iehan", "X", "fold_ijy"),
        ("Rouan", "X", "max_edits"),
        ("Went", "X", "lower case"),
        ("Timbuktu", "X", "do not seem to speak"),
    ],
)
def test_the_cause_of_no_match(term, label, cause):
    names, text = lexicon(term, label=label), "Jehan went to Rouen and Orléans."
    assert surfaces(names, text) == []
    assert cause in likely_cause(names, [text])
