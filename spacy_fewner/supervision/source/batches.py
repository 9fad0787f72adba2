"""Plan what each step of source training sees: a plain batch, or an episode."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..targets import SpanTargets

_STEP_WORDS = 256


@dataclass(frozen=True)
class SourceCorpus:
    """Texts that share one set of labels."""

    texts: list[list[str]]
    targets: list[SpanTargets]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(s.label for target in self.targets for s in target.positive)

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self.counts)

    def size(self, indices: Sequence[int] | None = None) -> int:
        texts = self.texts if indices is None else [self.texts[i] for i in indices]
        return sum(map(len, texts))


class Step(NamedTuple):
    """Texts of one corpus. The loss comes from `query`, prototypes from `support`."""

    corpus: int
    query: list[int]
    support: list[int]


def plan_batches(
    corpora: Sequence[SourceCorpus], words: int, draw: random.Random
) -> list[Step]:
    """Batches that hold about `words` words in all."""
    steps = []
    for number, (corpus, share) in enumerate(
        zip(corpora, _shares(corpora), strict=True)
    ):
        chosen, size = [], 0
        for index in _balanced_order(corpus, draw):
            if size >= share * words:
                break
            chosen.append(index)
            size += len(corpus.texts[index])
        # Texts of like length need little padding.
        chosen.sort(key=lambda i: len(corpus.texts[i]) * draw.uniform(0.9, 1.1))
        size = _STEP_WORDS
        for index in chosen:
            if size + len(corpus.texts[index]) / 2 > _STEP_WORDS:
                steps.append(Step(number, [], []))
                size = 0
            steps[-1].query.append(index)
            size += len(corpus.texts[index])
    draw.shuffle(steps)
    return steps


def plan_episodes(
    corpora: Sequence[SourceCorpus],
    words: int,
    draw: random.Random,
    *,
    ways: int,
    shots: int,
) -> list[Step]:
    """Episodes that hold about `words` words in all, support and query together."""
    steps, size, shares = [], 0, _shares(corpora)
    while size < words:
        [number] = draw.choices(range(len(corpora)), shares)
        corpus = corpora[number]
        labels = draw.sample(corpus.labels, min(ways, len(corpus.labels)))
        order = draw.sample(range(len(corpus.texts)), len(corpus.texts))
        support = fill_shots(corpus.targets, order, labels, shots)
        rest = [index for index in order if index not in support]
        query = fill_shots(corpus.targets, rest, labels, shots) or order[:1]
        steps.append(Step(number, query, support))
        size += corpus.size(support + query)
    return steps


def fill_shots(
    targets: Sequence[SpanTargets], order: Sequence[int], labels: list[str], shots: int
) -> list[int]:
    """Few-NERD's sampler (Ding et al., 2021): from K to 2K mentions of each label."""
    chosen: list[int] = []
    counts = Counter(dict.fromkeys(labels, 0))
    for index in order:
        own = Counter(span.label for span in targets[index].positive)
        if (
            own.keys() <= counts.keys()
            and all(counts[label] + n <= 2 * shots for label, n in own.items())
            and any(counts[label] < shots for label in own)
        ):
            chosen.append(index)
            counts.update(own)
            if min(counts.values()) >= shots:
                break
    return chosen


def _shares(corpora: Sequence[SourceCorpus]) -> list[float]:
    """Variety teaches more than bulk, so a corpus counts by the root of its size."""
    roots = [corpus.size() ** 0.5 for corpus in corpora]
    return [root / sum(roots) for root in roots]


def _balanced_order(corpus: SourceCorpus, draw: random.Random) -> Iterator[int]:
    """Every text once, those with a rare label tending to come first, and so again."""
    commonest = max(corpus.counts.values())
    rarest = [
        min((corpus.counts[s.label] for s in target.positive), default=2 * commonest)
        for target in corpus.targets
    ]
    while True:
        yield from sorted(
            range(len(rarest)), key=lambda i: draw.expovariate(rarest[i] ** -0.5)
        )
