"""seqeval's score for the flat view, which papers on flat entities report."""

from collections.abc import Iterable

from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

from ..nesting import flat_view
from ..records import Mention


class FlatEvaluation:
    """Collects the tags of the outermost spans of each record."""

    def __init__(self) -> None:
        self._gold: list[list[str]] = []
        self._predicted: list[list[str]] = []
        # seqeval reads meaning into hyphens and underscores, so labels are numbered.
        self._numbers: dict[str, int] = {}

    def add(self, gold: Iterable[Mention], predicted: Iterable[Mention]) -> None:
        views = flat_view(gold), flat_view(predicted)
        # Cutting at every span's edges gives tokens that both sides align with.
        edges = {e for view in views for span in view for e in (span.start, span.end)}
        tokens = {edge: index for index, edge in enumerate(sorted(edges))}
        self._gold.append(self._tags(views[0], tokens))
        self._predicted.append(self._tags(views[1], tokens))

    def scores(self) -> dict[str, float]:
        p, r, f, _ = precision_recall_fscore_support(
            self._gold, self._predicted, average="micro", zero_division=0
        )
        gold, predicted = (
            sum(tag.startswith("B") for tags in side for tag in tags)
            for side in (self._gold, self._predicted)
        )
        rates = {"p": float(p), "r": float(r), "f": float(f)}
        return rates | {"gold": gold, "predicted": predicted}

    def _tags(self, spans: list[Mention], tokens: dict[int, int]) -> list[str]:
        tags = ["O"] * len(tokens)
        for span in spans:
            number = self._numbers.setdefault(span.label, len(self._numbers))
            start, end = tokens[span.start], tokens[span.end]
            tags[start:end] = [f"B-{number}"] + [f"I-{number}"] * (end - start - 1)
        return tags
