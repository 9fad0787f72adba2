import pickle

import pytest
import spacy

from spacy_fewner.errors import InputError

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
