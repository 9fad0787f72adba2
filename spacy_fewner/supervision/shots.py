"""Draw a K-shot support set from labelled records."""

import random
from collections import Counter
from collections.abc import Sequence

from ..records import Record


def draw_shots(records: Sequence[Record], shots: int, seed: int) -> list[int]:
    """Indices of records that hold `shots` mentions of each label, or all it has.

    The rarest label is served first. Records that no label needs are then dropped.
    """
    draw = random.Random(seed)
    counts = [Counter(span.label for span in set(record.spans)) for record in records]
    holders: dict[str, list[int]] = {}
    for index in draw.sample(range(len(records)), len(records)):
        for label in counts[index]:
            holders.setdefault(label, []).append(index)
    chosen: dict[int, None] = {}
    have: Counter[str] = Counter()
    for label in sorted(holders, key=lambda label: (len(holders[label]), label)):
        for index in holders[label]:
            if have[label] >= shots:
                break
            if index not in chosen:
                chosen[index] = None
                have.update(counts[index])
    for index in list(chosen):
        if all(have[label] - n >= shots for label, n in counts[index].items()):
            del chosen[index]
            have.subtract(counts[index])
    return sorted(chosen)
