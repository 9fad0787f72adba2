"""Put a record's spans onto words, and account for those that do not fit."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..model.decoding import ScoredSpan, drop_crossing
from ..records import Mention, Record
from .targets import Labelled, SpanTargets

MIN_WIDTH = 12
MAX_WIDTH = 256


@dataclass(frozen=True)
class Alignment:
    """A record's targets, and messages about spans that cannot be learnt in full."""

    targets: SpanTargets
    total: int
    reachable: int
    problems: list[str]


def align(
    record: Record,
    words: Sequence[tuple[int, int]],
    suggested: Container[tuple[int, int]] | None = None,
) -> Alignment:
    """Turn character offsets into targets on `words`, which are offsets too.

    A span that does not fit is never taught as a negative: the words that it touches
    become an unknown span.
    """
    starts, ends = [word[0] for word in words], [word[1] for word in words]
    targets = SpanTargets(complete=record.complete)
    problems = []

    def cover(span: Mention) -> tuple[int, int, bool]:
        start, end = bisect_right(ends, span.start), bisect_left(starts, span.end)
        return start, end, span.start <= starts[start] and ends[end - 1] <= span.end

    def report(span: Mention, problem: str) -> None:
        problems.append(f"{record.origin}: {record.quote(span)} {problem}.")

    usable = {}
    for span in sorted(set(record.spans)):
        start, end, fits = cover(span)
        if not fits:
            whole = record.text[starts[start] : ends[end - 1]][:60]
            report(span, f"is not used: it starts or ends inside a word of {whole!r}")
            targets.unknown.append((start, end))
        elif end - start > MAX_WIDTH:
            report(span, f"is not used: it is longer than {MAX_WIDTH} words")
        elif suggested is not None and (start, end) not in suggested:
            report(span, "is not used: the suggester does not propose it")
        else:
            usable[ScoredSpan(start, end, span.label, 1.0)] = span
    targets.positive = [Labelled(*span[:3]) for span in usable]
    reachable = drop_crossing(usable)
    for lost in sorted(usable.keys() - reachable):
        report(
            usable[lost],
            "is learnt, but crosses another span or has the same words as one, "
            "and only one of the two can be predicted",
        )
    for span in record.rejected:
        start, end, fits = cover(span)
        if fits:
            targets.rejected.append(Labelled(start, end, span.label))
        else:
            report(span, "is rejected, but starts or ends inside a word: not used")
    return Alignment(targets, len(set(record.spans)), len(reachable), problems)


def choose_max_width(targets: Sequence[SpanTargets]) -> int:
    """The longest span to look for: a few examples rarely hold the longest one."""
    longest = max((s.end - s.start for t in targets for s in t.positive), default=0)
    return min(max(MIN_WIDTH, longest + longest // 4), MAX_WIDTH)
