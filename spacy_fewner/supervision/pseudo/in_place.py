"""Pseudo-labels that stay in their own sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..targets import Labelled, SpanTargets
from .selection import Opinion

# Below this share, a span is taught as an entity, but with no label.
_SURE_LABEL = 0.5
_MAX_WEIGHT = 2.0


def in_place_targets(
    opinions: Sequence[Opinion], earlier: Sequence[SpanTargets | None]
) -> list[SpanTargets]:
    """Each text's targets. What is doubtful is unknown, and so is never a negative.

    They add to the `earlier` guesses of a dictionary, if there are any.
    """
    counts = Counter(
        span.label
        for opinion in opinions
        for span in opinion.believed
        if opinion.shares[span] >= _SURE_LABEL
    )
    # Without a balance, each round would give the commonest labels more of the rest.
    even = counts.total() / max(len(counts), 1)
    weights = {label: min(even / count, _MAX_WEIGHT) for label, count in counts.items()}
    targets = []
    for opinion, known in zip(opinions, earlier, strict=True):
        positive = [
            Labelled(
                *s[:3], weights[s.label] if opinion.shares[s] >= _SURE_LABEL else 0
            )
            for s in opinion.believed
        ]
        own = SpanTargets(positive, unknown=[span[:2] for span in opinion.doubtful])
        targets.append(replace(known, complete=False).filled_in(own) if known else own)
    return targets
