"""Train and score one method on one input, unless that is on record."""

import hashlib
import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict

from benchmark_dictionary import matched, saved, tally
from cached_vectors import use_cached_vectors
from rivals.few_shot.episodes import EpisodicRival
from spacy.language import Language
from spacy.training.initialize import init_nlp

from spacy_fewner.components.classifier import SpanPrototypeClassifier
from spacy_fewner.components.factories import CLASSIFIER
from spacy_fewner.components.span_component import SpanComponent
from spacy_fewner.formats.files import write_text
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.records import Mention, Record
from spacy_fewner.workflows.config import config_errors, load_recipe
from spacy_fewner.workflows.loop import run_loop
from spacy_fewner.workflows.options import TrainingOptions, build_config
from spacy_fewner.workflows.predicting import predict_records

from .systems import MATCHING, MODEL, STACKED, System

Predict = Callable[[list[Record]], list[tuple[Mention, ...]]]


class Result(TypedDict):
    """Counts of spans, and the processor time that training took."""

    right: int
    gold: int
    found: int
    seconds: int


@dataclass(frozen=True)
class Bench:
    """What all runs share. `steps` is None to leave the number to the data's size."""

    tests: Sequence[Path]
    results: Path
    cache: Path
    texts: Path | None
    source: Sequence[Path]
    source_steps: int
    steps: int | None
    encoder: str | None
    seed: int
    overrides: Sequence[str]

    def measure(
        self, name: str, system: System, given: Path, *, is_dictionary: bool
    ) -> list[Result]:
        """A result for each test file. `given` is the examples, or the dictionary."""
        texts = self.texts if is_dictionary or system.reads_texts else None
        source = self.source if system.is_episodic else []
        inputs = [given, *filter(None, [texts]), *source]
        identity = self._identity(
            system, inputs, self.steps, source and self.source_steps
        )
        paths = [
            self.results / name / f"{_digest(identity, _contents(test))}.json"
            for test in self.tests
        ]
        if missing := [
            x for x in zip(self.tests, paths, strict=True) if not x[1].exists()
        ]:
            print(f"--- {name} on {given}", file=sys.stderr, flush=True)
            golds = [list(read_labelled(test)) for test, _ in missing]
            options = self._options(system, given, texts, is_dictionary)
            if source:
                weights = json.dumps(str(self._source_weights(name, system)))
                head = f"{MODEL}.head.source={weights.replace('$', '$$')}"
                options = replace(options, overrides=[*options.overrides, head])
            start = time.process_time()
            predict = self._learn(name, options)
            seconds = round(time.process_time() - start)
            for (_, path), gold in zip(missing, golds, strict=True):
                counts = map(tally, (record.spans for record in gold), predict(gold))
                right, wanted, found = map(sum, zip(*counts, strict=True))
                result = Result(right=right, gold=wanted, found=found, seconds=seconds)
                with write_text(path) as file:
                    json.dump(result, file)
        return [json.loads(path.read_text("utf-8")) for path in paths]

    def _identity(self, system: System, inputs: Sequence[Path], *more: object) -> str:
        """Changes with all that a result depends on, apart from the code."""
        with config_errors(system.recipe):
            recipe = system.recipe and load_recipe(system.recipe).to_str(
                interpolate=False
            )
        settings = system.overrides, list(self.overrides), self.encoder, self.seed
        return _digest(recipe, settings, list(map(_contents, inputs)), more)

    def _options(
        self, system: System, given: Path, texts: Path | None, is_dictionary: bool
    ) -> TrainingOptions:
        return TrainingOptions(
            examples=None if is_dictionary else given,
            dictionary=given if is_dictionary else None,
            texts=texts,
            config=system.recipe,
            overrides=[*system.overrides, *self.overrides],
            cache=self.cache,
            encoder=self.encoder,
            steps=self.steps,
            seed=self.seed,
        )

    def _learn(self, name: str, options: TrainingOptions) -> Predict:
        dictionary, texts = options.dictionary, options.texts
        if dictionary and texts and name == MATCHING:
            return lambda gold: [x.spans for x in matched(gold, dictionary, texts)]
        # Stacked Embeddings are an encoder themselves.
        nlp = _train(replace(options, encoder=None) if name == STACKED else options)
        classifier = nlp.get_pipe(CLASSIFIER)
        assert isinstance(classifier, SpanComponent)

        def predict(gold: list[Record]) -> list[tuple[Mention, ...]]:
            use_cached_vectors(classifier, gold, self.cache)
            return [spans for _, spans in predict_records(nlp, classifier.key, gold)]

        return predict

    def _source_weights(self, name: str, system: System) -> Path:
        """Train an episodic method on the source corpora, once for all its runs."""
        identity = self._identity(system, self.source, self.source_steps)
        path = self.results / name / f"source-{identity}.safetensors"
        if not path.exists():
            records = [x for corpus in self.source for x in read_labelled(corpus)]
            with tempfile.TemporaryDirectory() as work:
                corpus = saved(records, Path(work, "source.jsonl"))
                options = self._options(system, corpus, None, is_dictionary=False)
                # Without a reference size, batches stay as small as they are later.
                overrides = [*options.overrides, "vars.reference_words=null"]
                options = replace(options, steps=self.source_steps, overrides=overrides)
                classifier = _train(options).get_pipe(CLASSIFIER)
            assert isinstance(classifier, SpanPrototypeClassifier)
            [head] = classifier.model.network.heads
            assert isinstance(head, EpisodicRival)
            head.save_source(path)
        return path


def _train(options: TrainingOptions) -> Language:
    """As `fewner train` does, but with no copy of the encoder saved for each run."""
    with config_errors(options.recipe), redirect_stdout(sys.stderr):
        return run_loop(init_nlp(build_config(options)), None)


def _contents(path: Path) -> list[str]:
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
