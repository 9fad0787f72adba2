"""Small corpora, a tiny encoder and strategies that many tests share."""

import json
import random
import re
import string
from pathlib import Path

import spacy
import torch
from hypothesis import strategies as st
from thinc.api import Adam
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from spacy_fewner.components.corpus import make_examples
from spacy_fewner.records import Mention, Record

ROOT = Path(__file__).parent.parent
CLASSIFIER = "span_prototype_classifier"
PEOPLE = ["Ana", "Bruno", "Clara", "Denis", "Eva", "Felix"]
PLACES = ["Paris", "Rouen", "Poissy", "Tours", "Lyon"]
FRAMES = [
    "Then {person} went to {place} .",
    "{person} sold a mill .",
    "The mill at {place} was sold to {person} .",
    "A {place}-based mill was sold .",
    "Then the mill was sold .",
]


def marked(markup, **fields):
    """A record from text such as `[Ana of [Rouen|LOC]|PERS] left`."""
    text, opened, spans = "", [], []
    for part in re.split(r"(\[|\|\w+\])", markup):
        if part == "[":
            opened.append(len(text))
        elif re.fullmatch(r"\|\w+\]", part):
            spans.append(Mention(opened.pop(), len(text), part[1:-1]))
        else:
            text += part
    return Record(text, tuple(sorted(spans)), **fields)


def sentences(count, seed=0):
    rng = random.Random(seed)

    def fill(frame):
        home, place = (f"[{rng.choice(PLACES)}|LOC]" for _ in range(2))
        name = rng.choice(PEOPLE) + rng.choice(["", f" of {home}"])
        return marked(frame.format(person=f"[{name}|PERS]", place=place))

    return [fill(FRAMES[i % len(FRAMES)]) for i in range(count)]


def write_jsonl(path, records):
    rows = [
        {
            "text": r.text,
            "spans": [
                {"start": s.start, "end": s.end, "label": s.label} for s in r.spans
            ],
        }
        for r in records
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def found(doc, key="sc"):
    return {(span.text, span.label_) for span in doc.spans[key]}


def mentions(doc, key="sc"):
    return {Mention(s.start_char, s.end_char, s.label_) for s in doc.spans[key]}


def save_tiny_encoder(folder):
    """A BERT with random weights that knows the words of `sentences`, and letters."""
    words = re.findall(r"\w+", " ".join([*FRAMES, *PEOPLE, *PLACES, "of"]))
    letters = string.ascii_letters + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
    pieces += [*string.punctuation, *(f"##{letter}" for letter in letters), *"北京去"]
    vocabulary = {piece: i for i, piece in enumerate(dict.fromkeys(pieces))}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=64,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=66,
    )
    torch.manual_seed(0)
    model = BertForMaskedLM(config)
    # Random positions would hide which word is which.
    model.bert.embeddings.position_embeddings.weight.data *= 0.05
    model.save_pretrained(folder)
    return folder


def fit(encoder, records, *, steps=120, model=None, **settings):
    """Train through spaCy's Python interface."""
    spacy.util.fix_random_seed(0)
    tokenizer = {"@tokenizers": "spacy_fewner.WordTokenizer.v1"}
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
    model = {"encoder": str(encoder), "precision": "float32", "mask_rate": 0.0} | (
        model or {}
    )
    nlp.add_pipe(CLASSIFIER, config={"model": model, **settings})
    examples = list(make_examples(nlp, records, settings.get("spans_key", "sc")))
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.004)
    for _ in range(steps):
        nlp.update(random.sample(examples, min(10, len(examples))), sgd=optimizer)
    return nlp


TEXTS = st.text("ab É\u0301-.\n\r\t😀北\u00a0\u00ad1", max_size=40)
BOUNDS = st.tuples(st.integers(0, 12), st.integers(1, 6)).map(lambda x: (x[0], sum(x)))
MENTIONS = st.sets(
    st.builds(lambda b, label: Mention(*b, label), BOUNDS, st.sampled_from("AB")),
    max_size=6,
)


@st.composite
def records(draw):
    """Awkward text, with spans that start and end on visible characters."""
    text = draw(TEXTS)
    visible = [i for i, character in enumerate(text) if not character.isspace()]
    pairs = st.tuples(st.sampled_from(visible or [0]), st.sampled_from(visible or [0]))
    spans = {
        Mention(min(pair), max(pair) + 1, draw(st.sampled_from("AB")))
        for pair in draw(st.lists(pairs, max_size=4 if visible else 0))
    }
    complete = draw(st.sampled_from([True, False, frozenset("A")]))
    return Record(text, tuple(sorted(spans)), complete=complete)


def crosses(a, b):
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]
