"""Learn which labels never lie inside which."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..model.decoding import Nesting
from ..records import is_fully_marked
from .targets import SpanTargets

# What this many mentions never hold is rarer than the model's false alarms.
_ENOUGH_MENTIONS = 100


def seen_nestings(targets: Iterable[SpanTargets]) -> set[Nesting]:
    seen = set()
    for target in targets:
        spans = sorted(target.positive, key=lambda span: (span.start, -span.end))
        for index, outer in enumerate(spans):
            for later in range(index + 1, len(spans)):
                if (inner := spans[later]).start >= outer.end:
                    break
                if inner.end <= outer.end and inner[:2] != outer[:2]:
                    seen.add((outer.label, inner.label))
    return seen


def ruled_out_nestings(
    targets: Sequence[SpanTargets], labels: Sequence[str]
) -> set[Nesting]:
    chances: Counter[Nesting] = Counter()
    for target in targets:
        marked = [label for label in labels if is_fully_marked(target.complete, label)]
        chances.update((s.label, inner) for s in target.positive for inner in marked)
    frequent = {pair for pair, count in chances.items() if count >= _ENOUGH_MENTIONS}
    # Within its own label, a span is nearly always a rival guess at the same name.
    return (frequent | {(label, label) for label in labels}) - seen_nestings(targets)
