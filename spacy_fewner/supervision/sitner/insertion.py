"""Make pseudo data by putting a found name in the place of a labelled one."""

from collections.abc import Sequence

from ..targets import Labelled, SpanTargets


def insert(
    words: Sequence[str], targets: SpanTargets, slot: Labelled, name: Sequence[str]
) -> tuple[list[str], SpanTargets]:
    """Replace the words of `slot`, one of the text's spans, by `name`.

    Spans elsewhere keep their labels. Nobody knows what now lies within the name, or
    whether the spans that held the slot are still entities, so those are unknown.
    """
    shift = len(name) - (slot.end - slot.start)
    start, end = slot.start, slot.end + shift

    def apart(spans: list[Labelled]) -> list[Labelled]:
        return [span for span in spans if span.end <= slot.start] + [
            span._replace(start=span.start + shift, end=span.end + shift)
            for span in spans
            if span.start >= slot.end
        ]

    unknown = [(a, b) for a in range(start, end) for b in range(a + 1, end + 1)]
    unknown += [(a, b) for a, b in targets.unknown if b <= slot.start]
    unknown += [(a + shift, b + shift) for a, b in targets.unknown if a >= slot.end]
    bounds = [span[:2] for span in targets.positive] + targets.unknown
    unknown += [(a, b + shift) for a, b in bounds if a <= slot.start and slot.end <= b]
    return [*words[: slot.start], *name, *words[slot.end :]], SpanTargets(
        [*apart(targets.positive), Labelled(start, end, slot.label)],
        apart(targets.rejected),
        sorted(set(unknown) - {(start, end)}),
        targets.complete,
    )
