"""Rank sentences by how much their correction would teach the model."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..records import Mention, Record
from ..words import split_into_words

# Spans down to this score show where the model hesitates, and what it may miss.
LOWEST_SCORE = 0.05
# A confident prediction is still sometimes wrong, and is a new example if right.
_LEAST_DOUBT = 0.2
_LABEL_DECAY = 0.25


class _Lesson(NamedTuple):
    words: tuple[str, ...]
    label: str
    worth: float


def most_informative(
    pool: Sequence[Record],
    labelled: Sequence[Record],
    is_wanted: Callable[[Record], bool] = lambda _: True,
) -> Iterator[int]:
    """Yield indices into `pool`, whose spans have scores, the best first.

    A span is worth the model's doubt about it, times the log of its string's frequency.
    That falls as its words, and more slowly its label, occur in what is labelled or
    already chosen. Since worth only ever falls, a stale one is an upper bound, and few
    need computing again (Minoux, 1978).
    """
    frequency = Counter(
        _words(record, span) for record in pool for span in record.spans
    )
    lessons = [_lessons(record, frequency) for record in pool]
    seen_words: Counter[str] = Counter()
    seen_labels: Counter[str] = Counter()
    for record in labelled:
        for span in record.spans:
            seen_words.update(_words(record, span))
            seen_labels[span.label] += 1

    def gain(index: int) -> float:
        return sum(
            worth
            * sum((1 + seen_words[word]) ** -2 for word in words)
            / len(words)
            * (1 + seen_labels[label]) ** -_LABEL_DECAY
            for words, label, worth in lessons[index]
        )

    queue = sorted((-gain(index), index) for index in range(len(pool)))
    while queue:
        stale, index = heapq.heappop(queue)
        if -(fresh := gain(index)) > stale:
            heapq.heappush(queue, (-fresh, index))
        elif is_wanted(pool[index]):
            yield index
            seen_words.update({word for x in lessons[index] for word in x.words})
            seen_labels.update(lesson.label for lesson in lessons[index])


def _lessons(record: Record, frequency: Counter[tuple[str, ...]]) -> list[_Lesson]:
    """One for each distinct string of the sentence."""
    lessons = {}
    for span in record.spans:
        words, score = _words(record, span), span.score or 0.0
        doubt = _LEAST_DOUBT * score + 4 * score * (1 - score)
        lessons[words] = _Lesson(
            words, span.label, doubt * (1 + math.log(frequency[words]))
        )
    return list(lessons.values())


def _words(record: Record, span: Mention) -> tuple[str, ...]:
    return tuple(split_into_words(record.text[span.start : span.end].casefold()))
