"""The spaCy pipelines: stock spancat on spacy-transformers, and ours."""

from collections import deque
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.training import Example

from spacy_fewner.components.factories import CLASSIFIER
from spacy_fewner.words import split_into_words

from .peers import Annotate


def stock_spancat(encoder: str) -> Language:
    """The settings of spaCy's own template, and n-grams to 10.

    Its threshold lies where it finds nothing, and so pays nothing for making spans.
    """
    nlp = spacy.blank("xx")
    nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "grad_factor": 1.0,
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    suggester = {"@misc": "spacy.ngram_suggester.v1", "sizes": list(range(1, 11))}
    config = {"model": {"tok2vec": listener}, "suggester": suggester, "threshold": 1.1}
    nlp.add_pipe("spancat", config=config)
    return nlp


def prepare_spancat(folder: Path, encoder: str, labels: list[str]) -> None:
    nlp = stock_spancat(encoder)
    spans = {"spans": {"sc": [(0, 1, label) for label in labels]}}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("a b"), spans)])
    nlp.to_disk(folder)


def load_spancat(folder: Path, labels: list[str], mode: str) -> Annotate:
    """`mode` is the batch size."""
    nlp = spacy.load(folder)
    return lambda texts: deque(nlp.pipe(texts, batch_size=int(mode)), 0)


def load_fewner(folder: Path, labels: list[str], mode: str) -> Annotate:
    """`mode` is a precision, or 'encoder' for the word vectors alone."""
    precision = "auto" if mode == "encoder" else mode
    settings = {f"components.{CLASSIFIER}.model.precision": precision}
    nlp = spacy.load(folder, config={} if precision == "auto" else settings)
    if mode != "encoder":
        return lambda texts: deque(nlp.pipe(texts), 0)
    classifier: Any = nlp.get_pipe(CLASSIFIER)
    encode = torch.inference_mode()(classifier.model.network.encoder)
    return lambda texts: encode(list(map(split_into_words, texts)))
