"""The names on which a model and a dictionary differ, for a person to settle."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from ..formats.verdicts import CONTEXTS, DISPUTED, NEW, Question
from ..records import Mention, Record

# A name's words in lower case, and its label.
_Name = tuple[str, str]


@dataclass
class Disagreements:
    """Collects texts. `is_found` tells whether a span's score makes it a prediction."""

    is_found: Callable[[Mention], bool]
    _places: defaultdict[tuple[str, _Name], list[tuple[Record, Mention]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _matched: Counter[_Name] = field(default_factory=Counter)

    def add(self, record: Record, matches: Iterable[Mention]) -> None:
        """Compare a record's scored spans with the dictionary's matches in it."""
        listed = set(matches)
        scores = {span: span.score for span in record.spans}
        found = sorted(filter(self.is_found, record.spans))
        for span in found:
            if span not in listed:
                self._places[NEW, _name(record, span)].append((record, span))
        # A listed first name is not in dispute where the model finds the whole name.
        starts = [span.start for span in found]
        reach = {
            label: [0, *accumulate((s.end * (s.label == label) for s in found), max)]
            for label in {match.label for match in listed}
        }
        for match in sorted(listed):
            name = _name(record, match)
            self._matched[name] += 1
            if reach[match.label][bisect_right(starts, match.start)] < match.end:
                span = Mention(match.start, match.end, match.label, scores.get(match))
                self._places[DISPUTED, name].append((record, span))

    def questions(
        self,
        reason: str,
        settled: Sequence[Record],
        is_wanted: Callable[[Record], bool],
    ) -> Iterator[Question]:
        """The most frequent first, but for names that `settled` marks or rejects."""
        answered = {_name(r, span) for r in settled for span in (*r.spans, *r.rejected)}
        ranked = sorted(
            (
                (name, places)
                for (own, name), places in self._places.items()
                if own == reason
                and name not in answered
                # A term that the model mostly accepts is not in doubt.
                and (own == NEW or 2 * len(places) >= self._matched[name])
            ),
            key=lambda entry: (-len(entry[1]), -_mean_score(entry[1])),
        )
        for (_, label), places in ranked:
            distinct = {record.text: (record, span) for record, span in places}
            wanted = (place for place in distinct.values() if is_wanted(place[0]))
            contexts = [
                (
                    r.text[: span.start],
                    r.text[span.start : span.end],
                    r.text[span.end :],
                )
                for r, span in islice(wanted, CONTEXTS)
            ]
            if contexts:
                term = " ".join(contexts[0][1].split())
                score = _mean_score(places)
                yield Question(term, label, reason, len(places), score, contexts)


def _name(record: Record, span: Mention) -> _Name:
    return " ".join(record.text[span.start : span.end].lower().split()), span.label


def _mean_score(places: Sequence[tuple[Record, Mention]]) -> float:
    return sum(span.score or 0 for _, span in places) / len(places)
