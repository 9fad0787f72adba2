import pickle

import pytest
import spacy

from spacy_fewner.errors import InputError

from ..weak import write_dictionary

TABLE = (
    "term,label,id\nJehan de Poissy,PERS,P1\nPoissy,LOC,Q1\nPoissy,ORG,Q2\nEve,PERS,\n"
)
TEXT = "To JEHAN de  Poissy, on the eve"


@pytest.fixture
def matcher(tmp_path):
    def make(**config):
        (tmp_path / "names.csv").write_text(TABLE)
        nlp = spacy.blank("en")
        nlp.add_pipe("dictionary_matcher", config=config).load_dictionary(
            tmp_path / "names.csv"
        )
        return nlp

    return make


def matches(doc):
    return [(span.text, span.label_, span.kb_id_) for span in doc.spans["dictionary"]]


def test_nested_or_longest_with_identifiers(matcher):
    whole = ("JEHAN de  Poissy", "PERS", "P1")
    inner = [("Poissy", "LOC", "Q1"), ("Poissy", "ORG", "Q2")]
    assert matches(matcher()(TEXT)) == [whole, *inner]
    assert matches(matcher(longest=True)(TEXT)) == [whole]


def test_a_match_inside_a_token_takes_the_token(matcher):
    assert matches(matcher()("See 1_Eve")) == [("1_Eve", "PERS", "")]


def test_it_is_saved_with_its_settings(matcher, tmp_path):
    nlp = matcher(max_edits=1, rules=[["ph", "j"]])
    nlp.initialize()
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "names.csv").unlink()
    for copy in (spacy.load(tmp_path / "model"), pickle.loads(pickle.dumps(nlp))):
        assert matches(copy("Phehan de Poyssy on the eve"))[0][2] == "P1"
        assert len(matches(copy(TEXT))) == 3


def test_it_says_when_it_has_no_dictionary():
    nlp = spacy.blank("xx")
    nlp.add_pipe("dictionary_matcher")
    with pytest.raises(InputError, match="has no dictionary"):
        nlp(TEXT)


def test_case_is_ignored_however_it_is_tokenized(tmp_path):
    nlp = spacy.blank("en")
    names = write_dictionary(tmp_path / "names.tsv", [("Mt. Washington", "LOC")])
    nlp.add_pipe("dictionary_matcher").load_dictionary(names)
    docs = list(nlp.pipe(["Mt. Washington", "MT. WASHINGTON"]))
    assert len(docs[0]) != len(docs[1])
    assert [matches(doc) for doc in docs] == [[(doc.text, "LOC", "")] for doc in docs]


@pytest.mark.parametrize("count", [5000, pytest.param(10**6, marks=pytest.mark.slow)])
def test_a_million_terms_load_without_a_doc_for_each(tmp_path, count):
    rows = ((f"Name{number} X{number % 7}", "X") for number in range(count))
    nlp = spacy.blank("xx")
    matcher, strings = nlp.add_pipe("dictionary_matcher"), len(nlp.vocab.strings)
    matcher.load_dictionary(write_dictionary(tmp_path / "names.tsv", rows))
    assert len(nlp.vocab.strings) == strings
    assert matches(nlp("Name4999 X1, Name4999 X2")) == [("Name4999 X1", "X", "")]
