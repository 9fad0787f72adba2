"""The registered batcher."""

import random
from collections.abc import Callable, Iterable, Iterator

from spacy.training import Example
from spacy.util import minibatch

_SORTING_BUFFER = 2048


def create_batcher(
    words: int,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batch about `words` words of texts alike in length, which need little padding."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for buffer in minibatch(examples, _SORTING_BUFFER):
            # The noise gives a text other neighbours in each epoch.
            buffer.sort(key=lambda example: len(example) * random.uniform(0.75, 1.33))
            batches: list[list[Example]] = []
            size = 0
            for example in buffer:
                if not batches or size + len(example) / 2 > words:
                    batches.append([])
                    size = 0
                batches[-1].append(example)
                size += len(example)
            random.shuffle(batches)
            yield from batches

    return batch
