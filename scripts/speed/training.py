"""One pass of `spacy train` over the same examples, by spancat and by our recipes."""

import io
import time
from contextlib import redirect_stdout
from pathlib import Path

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config

from spacy_fewner.workflows.options import TrainingOptions, build_config

from .pipelines import stock_spancat

_STOCK_BATCH = {
    "@batchers": "spacy.batch_by_padded.v1",
    "discard_oversize": False,
    "size": 256,
    "buffer": 256,
}


def stock_seconds(examples: Path, encoder: str) -> float:
    """The loop alone, without loading the encoder."""
    config = stock_spancat(encoder).config
    config["paths"]["train"] = str(examples)
    config["corpora"]["dev"] = {"@readers": "spacy_fewner.Corpus.v1", "path": None}
    config["training"]["batcher"] = _STOCK_BATCH
    return _one_pass(config)[1]


def our_seconds(examples: Path, encoder: str, recipe: str | None = None) -> float:
    """With initialisation, since that is where a frozen encoder does its work."""
    options = TrainingOptions(examples=examples, encoder=encoder, config=recipe)
    return sum(_one_pass(build_config(options)))


def _one_pass(config: Config) -> tuple[float, float]:
    config["training"] |= {"max_epochs": 1, "max_steps": 0}
    with redirect_stdout(io.StringIO()) as quiet:
        start = time.perf_counter()
        nlp = init_nlp(config)
        initialised = time.perf_counter()
        train(nlp, stdout=quiet)
    return initialised - start, time.perf_counter() - initialised
