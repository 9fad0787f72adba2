import multiprocessing
from dataclasses import replace

import numpy
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_fewner.components.corpus import make_examples
from spacy_fewner.errors import InputError
from spacy_fewner.records import Mention

from ..support import CLASSIFIER, fit, found, marked, mentions, sentences

TEXT = "Then Eva of Rouen went to Paris ."
SPANS = {("Eva of Rouen", "PERS"), ("Rouen", "LOC"), ("Paris", "LOC")}


@pytest.fixture(scope="module")
def nlp(model):
    return spacy.load(model)


def load(model, **settings):
    return spacy.load(model, config={"components": {CLASSIFIER: settings}})


def scores(doc):
    return doc.spans["sc"].attrs["scores"]


def test_nested_spans_and_scores(nlp):
    doc = nlp(TEXT)
    assert found(doc) == SPANS
    assert len(scores(doc)) == 3
    assert ((scores(doc) >= 0.3) & (scores(doc) <= 1)).all()
    assert not doc.ents
    assert not doc.user_data


def test_an_entity_inside_a_hyphenated_word(nlp):
    assert found(nlp("A Tours-based mill was sold .")) == {("Tours", "LOC")}


@pytest.mark.parametrize("text", ["", " \n\t ", "x" * 200_000], ids=len)
def test_odd_texts(nlp, text):
    odd, ordinary = nlp.pipe([text, TEXT])
    assert odd.text == text
    assert len(scores(nlp(text))) == len(odd.spans["sc"]) <= len(text.split())
    assert found(ordinary) == SPANS


def test_white_space_makes_no_difference(nlp):
    doc = nlp(TEXT.replace(" ", " \r\n" * 300))
    numpy.testing.assert_allclose(scores(doc), scores(nlp(TEXT)), atol=1e-5)


def test_a_long_document_keeps_entities_on_seams_and_at_its_end(nlp):
    record = marked("Then [Eva of [Rouen|LOC]|PERS] sold a mill at [Paris|LOC] " * 1100)
    predicted = mentions(nlp(record.text))
    assert predicted >= set(record.spans)
    assert len(predicted) < 1.01 * len(record.spans)


def test_thresholds_are_set_at_load(model):
    assert found(load(model, threshold=1.0)(TEXT)) == set()
    people = load(model, label_thresholds={"LOC": 1.0})
    assert found(people(TEXT)) == {("Eva of Rouen", "PERS")}
    with pytest.raises(InputError, match=r"\['loc'\].*\['LOC', 'PERS'\]"):
        load(model, label_thresholds={"loc": 0.5})


def test_the_flat_view_yields_to_earlier_entities(model):
    nlp = load(model, set_ents=True)
    assert [span.text for span in nlp(TEXT).ents] == ["Eva of Rouen", "Paris"]
    doc = nlp.make_doc(TEXT)
    doc.ents = [doc.char_span(5, 8, "NAME")]
    assert [span.label_ for span in nlp(doc).ents] == ["NAME", "LOC", "LOC"]


def test_predictions_survive_bytes_and_docbin(nlp):
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    stored = DocBin().from_bytes(DocBin(docs=[copy(TEXT)]).to_bytes())
    (doc,) = stored.get_docs(nlp.vocab)
    assert found(doc) == SPANS
    numpy.testing.assert_array_equal(scores(doc), scores(nlp(TEXT)))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_several_processes(nlp, monkeypatch, method):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    assert found(nlp(TEXT)) == SPANS
    docs = nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)
    assert [found(doc) for doc in docs] == [SPANS] * 4


def test_a_label_is_added_without_changing_the_others(model, tmp_path):
    nlp = spacy.load(model)
    text = "Eva of Rouen sold a mill ."
    before = nlp(text)
    records = [marked(r.text.replace("mill", "[mill|THING]")) for r in sentences(8)]
    classifier = nlp.get_pipe(CLASSIFIER)
    assert classifier.learn_labels(make_examples(nlp, records, "sc")) == ["THING"]
    nlp.to_disk(tmp_path)
    after = spacy.load(tmp_path)(text)
    assert found(after) == found(before) | {("mill", "THING")}
    numpy.testing.assert_array_equal(scores(after)[:-1], scores(before))


def only(label, record, **changes):
    spans = tuple(span for span in record.spans if span.label == label)
    return replace(record, spans=spans, **changes)


def test_text_marked_one_label_at_a_time(encoder):
    records = [
        only(label, record, complete=frozenset({label}))
        for record, label in zip(sentences(80), ["LOC", "PERS"] * 40, strict=True)
    ]
    assert found(fit(encoder, records, steps=200)(TEXT)) == SPANS


def test_unmarked_entities_of_partial_text_are_not_negatives(encoder):
    def tours_score(complete):
        records = [marked("to [Tours|LOC]"), marked("to a mill")]
        records += [marked("to Tours", complete=complete)] * 2
        doc = fit(encoder, records, threshold=0.0)("to Tours")
        return dict(zip(map(str, doc.spans["sc"]), scores(doc), strict=True))["Tours"]

    assert tours_score(False) > 0.9
    assert tours_score(True) < 0.5


def test_positives_alone_with_a_rejection(encoder):
    records = [
        marked("to [Tours|LOC] then", complete=False),
        marked("to Ana then", complete=False, rejected=(Mention(3, 6, "LOC"),)),
    ]
    nlp = fit(encoder, records)
    assert found(nlp("to Tours then")) == {("Tours", "LOC")}
    assert found(nlp("to Ana then")) == set()


def test_a_long_entity_and_text_without_spaces(encoder):
    long = marked(f"Then [The {'mill ' * 20}at Rouen|DEED] was sold")
    nlp = fit(encoder, [long, marked("去[北京|LOC]去")], steps=200)
    assert any(span.end - span.start > 100 for span in mentions(nlp(long.text)))
    assert found(nlp("去北京去")) == {("北京", "LOC")}


def test_a_suggester_limits_the_candidates_and_the_ceiling(encoder, capsys):
    suggester = {"@misc": "spacy.ngram_suggester.v1", "sizes": [1]}
    nlp = fit(encoder, [marked("to [Eva of [Rouen|LOC]|PERS]")], suggester=suggester)
    assert found(nlp("to Eva of Rouen")) == {("Rouen", "LOC")}
    report = capsys.readouterr().out
    assert "Recall ceiling: 50.0%" in report
    assert "'Eva of Rouen' (PERS) is not used: the suggester" in report


@pytest.mark.parametrize(
    ("tuning", "changes"), [("lora", True), ("full", True), ("frozen", False)]
)
def test_tuning_reaches_the_encoder(encoder, tuning, changes):
    def vectors(steps):
        nlp = fit(encoder, sentences(5), steps=steps, model={"tuning": tuning})
        return nlp.get_pipe(CLASSIFIER).model.network.encoder([["Ana"]]).detach()

    assert vectors(0).allclose(vectors(3)) != changes


def test_an_untrained_component_says_so():
    nlp = spacy.blank("xx")
    nlp.add_pipe(CLASSIFIER)
    with pytest.raises(InputError, match="not trained"):
        nlp(TEXT)
    with pytest.raises(InputError, match="initialized with no examples"):
        nlp.initialize()
