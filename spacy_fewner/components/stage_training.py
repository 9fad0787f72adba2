"""Train the classifier for one stage, ahead of spaCy's loop and in the same way."""

import math
import random
from collections.abc import Iterator
from itertools import islice

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import warmup_linear

from ..progress import progress_bar
from .classifier import SpanPrototypeClassifier
from .examples import distinct
from .resuming import ResumableSteps


class StageTrainer:
    """It takes the batcher, optimizer and dropout from the pipeline's config."""

    def __init__(
        self, nlp: Language, classifier: SpanPrototypeClassifier, learn_rate: float
    ) -> None:
        self._nlp, self._classifier, self._learn_rate = nlp, classifier, learn_rate
        config = nlp.config.interpolate()
        self._training = config["training"]
        self._start = config["initialize"]["components"].get(classifier.name, {})
        self.cache: str | None = self._start.get("cache")

    def train(self, examples: list[Example], steps: int, *, role: str) -> None:
        """Start afresh, and take `steps` steps, or more to see each marked example."""
        once = distinct(examples)
        self._classifier.restart(once, nlp=self._nlp, **self._start)
        parts = {name: self._training[name] for name in ("batcher", "optimizer")}
        resolved = registry.resolve(parts)
        batcher, optimizer = resolved["batcher"], resolved["optimizer"]
        marked = [x for x in once if x.reference.spans.get(self._classifier.key)]
        steps = max(steps, sum(1 for _ in batcher(marked)))
        rates = warmup_linear(self._learn_rate, math.ceil(steps / 10), steps)
        optimizer.schedules["learn_rate"] = rates

        def batches() -> Iterator[list[Example]]:
            while True:
                yield from batcher(random.sample(examples, len(examples)))

        resumable = ResumableSteps(role, [self._classifier.model], optimizer)
        with progress_bar(f"Training the {role}", "steps", total=steps) as bar:
            for batch in resumable.through(islice(batches(), steps)):
                optimizer.step_schedules()
                drop = self._training["dropout"]
                self._classifier.update(batch, drop=drop, sgd=optimizer)
                bar.update()
