"""Time `nlp.pipe` against stock spancat on spacy-transformers, with the same encoder.

python scripts/benchmark_speed.py MODEL TEXTS [--words 3000]

MODEL is a pipeline from `fewner train`. Spancat has the settings of spaCy's own
template, n-grams to 10, and its best batch size. It is untrained, so its threshold is
set where it finds nothing and pays nothing for making spans.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import spacy
import torch
from spacy.language import Language
from spacy.training import Example

from spacy_fewner.components.classifier import SpanPrototypeClassifier
from spacy_fewner.components.factories import CLASSIFIER
from spacy_fewner.formats.reading import read_texts
from spacy_fewner.words import split_into_words

BATCH_SIZES = (1, 4, 16, 64)
REPEATS = 2


def stock_spancat(encoder: str, labels: tuple[str, ...]) -> Language:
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
    spans = {"spans": {"sc": [(0, 1, label) for label in labels]}}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("a b"), spans)])
    return nlp


def full_depth(nlp: Language, labels: tuple[str, ...]) -> Language:
    """Our component with every layer of the encoder, as spancat has, and untrained."""
    config = nlp.config.interpolate()
    config["nlp"]["pipeline"] = [CLASSIFIER]
    config["components"][CLASSIFIER]["model"]["depth"] = 1.0
    config["initialize"]["components"] = {CLASSIFIER: {"labels": list(labels)}}
    deep = spacy.util.load_model_from_config(config)
    deep.initialize()
    return deep


def sample(path: Path, words: int) -> list[str]:
    texts = []
    for record in read_texts(path):
        texts.append(record.text)
        words -= len(split_into_words(record.text))
        if words <= 0:
            break
    return texts


def seconds(job: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def annotate(nlp: Language, texts: list[str], batch_size: int | None = None) -> None:
    for _ in nlp.pipe(texts, batch_size=batch_size):
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("texts", type=Path)
    parser.add_argument("--words", type=int, default=3000)
    arguments = parser.parse_args()
    texts = sample(arguments.texts, arguments.words)
    words = list(map(split_into_words, texts))
    nlp = spacy.load(arguments.model)
    classifier = nlp.get_pipe(CLASSIFIER)
    assert isinstance(classifier, SpanPrototypeClassifier)
    encoder = classifier.model.network.encoder
    assert encoder is not None
    peer = stock_spancat(encoder.settings.name, classifier.labels)
    deep = full_depth(nlp, classifier.labels)
    size = min(
        BATCH_SIZES, key=lambda size: seconds(partial(annotate, peer, texts, size), 1)
    )
    jobs: dict[str, Callable[[], object]] = {
        f"spancat, batches of {size}": partial(annotate, peer, texts, size),
        "spacy_fewner": partial(annotate, nlp, texts),
        "spacy_fewner, every layer": partial(annotate, deep, texts),
        "its encoder alone": torch.inference_mode()(partial(encoder.forward, words)),
    }
    times = {name: seconds(job) for name, job in jobs.items()}
    baseline, count = next(iter(times.values())), sum(map(len, words))
    print(f"{count:,} words, {torch.get_num_threads()} threads, {encoder.dtype}")
    for name, taken in times.items():
        print(f"{name:28}{count / taken:8.0f} words/s{baseline / taken:6.1f} x")


if __name__ == "__main__":
    main()
