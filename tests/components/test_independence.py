"""What must make no difference to a result, for every kind of pipeline."""

import multiprocessing
import shutil
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import DocBin
from transformers import BertTokenizer

from spacy_fewner.components.corpus import make_examples
from spacy_fewner.model.encoder import WordEncoder

from ..saved.make import CURRENT, KINDS, TEXTS, described, load, unpacked
from ..support import CLASSIFIER, fit, found, marked, sentences, write_jsonl
from ..weak import LISTED, write_dictionary

# One text is longer than the encoder's window.
VARIED = [*TEXTS, " ".join(TEXTS * 2)]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {
        kind: unpacked(CURRENT / f"{kind}.zip", tmp_path_factory.mktemp(kind))
        for kind in KINDS
    }


@pytest.fixture(scope="module", params=KINDS)
def nlp(request, folders):
    return load(folders[request.param])


def assert_alike(docs, others):
    docs, others = list(map(described, docs)), list(map(described, others))
    assert any(doc["scores"] for doc in docs)
    for doc, other in zip(docs, others, strict=True):
        assert doc["spans"] == other["spans"]
        assert doc["scores"] == pytest.approx(other["scores"], abs=1e-3)


def test_batch_size_and_document_order(nlp):
    alone = [nlp(text) for text in VARIED]
    assert_alike(nlp.pipe(VARIED, batch_size=3), alone)
    assert_alike(nlp.pipe(VARIED[::-1], batch_size=100), alone[::-1])


def test_spans_and_scores_survive_a_docbin(nlp):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    assert_alike(stored.get_docs(spacy.blank("xx").vocab), docs)


def in_workers(nlp, method, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    return nlp.pipe(TEXTS, n_process=2, batch_size=3)


def test_spans_and_scores_survive_forked_workers(nlp, monkeypatch):
    assert_alike(list(nlp.pipe(TEXTS)), in_workers(nlp, "fork", monkeypatch))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dictionary", "stacked-tagger"])
def test_spans_and_scores_survive_spawned_workers(folders, monkeypatch, kind):
    nlp = load(folders[kind])
    assert_alike(list(nlp.pipe(TEXTS)), in_workers(nlp, "spawn", monkeypatch))


def test_the_order_of_labels(encoder):
    def scores(names):
        records = [
            replace(r, spans=tuple(replace(s, label=names[s.label]) for s in r.spans))
            for r in sentences(10)
        ]
        doc = fit(encoder, records, steps=15, threshold=0.05)(TEXTS[0])
        group = doc.spans["sc"]
        usual = {new: old for old, new in names.items()}
        places = [(span.start, span.end, usual[span.label_]) for span in group]
        return dict(zip(places, group.attrs["scores"], strict=True))

    first = scores({"LOC": "A", "PERS": "B"})
    assert {label for *_, label in first} == {"LOC", "PERS"}
    assert scores({"LOC": "B", "PERS": "A"}) == pytest.approx(first, abs=1e-3)


def test_the_order_of_a_dictionary_s_rows(tmp_path):
    def matches(rows):
        nlp = spacy.blank("xx")
        matcher = nlp.add_pipe("dictionary_matcher", config={"longest": True})
        matcher.load_dictionary(write_dictionary(tmp_path / "names.tsv", rows))
        doc = nlp(text)
        return [(span.text, span.label_) for span in doc.spans["dictionary"]]

    text = ", ".join(term for term, _ in LISTED[-3:])
    rows = [*LISTED, (LISTED[-1][0], "ORG")]
    assert len(matches(rows)) == 4
    assert matches(rows[::-1]) == matches(rows)


def test_the_encoder_s_work_grows_with_neither_labels_nor_length(model, monkeypatch):
    def counted(self, texts, **options):
        calls.append(sum(map(len, texts)))
        return forward(self, texts, **options)

    def words_a_call(text):
        calls.clear()
        nlp(text)
        return calls.copy()

    nlp, calls, forward = spacy.load(model), [], WordEncoder.forward
    monkeypatch.setattr(WordEncoder, "forward", counted)
    assert max(words_a_call("Ana sold a mill " * 4000)) < 5000
    records = [marked("Ana [sold|DEED] a [mill|THING]")]
    nlp.get_pipe(CLASSIFIER).learn_labels(make_examples(nlp, records, "sc"))
    assert words_a_call("Ana sold a mill") == [4]


def test_other_components_annotations_are_untouched(folders, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    patterns = [{"label": "THING", "pattern": "mill", "id": "Q44"}]
    for ruler in ("entity_ruler", "span_ruler"):
        nlp.add_pipe(ruler).add_patterns(patterns)
    text = " ".join(TEXTS)
    before = nlp(text)
    assert before.ents
    source = load(folders["dictionary"])
    for name in source.pipe_names:
        nlp.add_pipe(name, source=source)
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        after = pipeline(text)
        assert after.spans.pop("sc")
        assert after.spans.pop("dictionary")
        assert after.to_json() == before.to_json()
        assert not after.user_data


def knowing(characters, encoder, folder):
    """The tiny encoder, with these characters in place of its English words."""
    own = shutil.copytree(encoder, folder / "encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(characters))]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(own)
    return own


@pytest.mark.parametrize(
    ("frames", "people", "places"),
    [
        (["{}去了{}。", "昨天{}在{}卖书。"], ["张伟", "王小明"], ["北京", "上海"]),
        (
            ["{}は{}へ行った。", "昨日{}が{}に来た。"],
            ["田中", "マリア"],
            ["東京", "ローマ"],
        ),
    ],
    ids=["Chinese", "Japanese"],
)
def test_text_without_spaces_needs_no_language(
    fewner, encoder, tmp_path, frames, people, places
):
    *seen, unseen = [
        marked(frame.format(f"[{person}|PERS]", f"[{place}|LOC]"))
        for frame in frames
        for person in people
        for place in places
    ]
    inputs = "--examples", write_jsonl(tmp_path / "few.jsonl", seen)
    inputs += "--dictionary", write_dictionary(tmp_path / "a.tsv", [(places[1], "LOC")])
    inputs += "--encoder", knowing("".join(frames + people + places), encoder, tmp_path)
    inputs += "--set", "training.optimizer.learn_rate.initial_rate=0.005"
    fewner("train", *inputs, "-o", tmp_path / "model")
    doc = spacy.load(tmp_path / "model")(unseen.text)
    assert found(doc) == {(people[1], "PERS"), (places[1], "LOC")}
    assert found(doc, "dictionary") == {(places[1], "LOC")}


def test_a_model_from_split_tokens_reads_natural_text(fewner, encoder, tmp_path):
    source = write_jsonl(tmp_path / "few.jsonl", sentences(15))
    fewner("convert", source, "-o", tmp_path / "few.conll")
    inputs = "--examples", tmp_path / "few.conll", "--encoder", encoder
    fewner("train", *inputs, "-o", tmp_path / "model")
    nlp, text = spacy.load(tmp_path / "model"), "Then Eva went to Paris"
    split, natural, unfinished = nlp.pipe([f"{text} .", f"{text}.", text])
    assert found(split) == found(natural) == found(unfinished)
    assert found(natural) == {("Eva", "PERS"), ("Paris", "LOC")}
    assert described(natural)["scores"] == described(split)["scores"]
