"""Choose which of a teacher's predictions to believe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from ...model.decoding import ScoredSpan, drop_crossing
from ...model.head import Head
from ...model.passages import Encode, Text
from ...model.prediction import find_hits
from ..sitner.margins import class_means, decision_margins
from ..starting import mention_rows
from ..targets import Labelled, SpanTargets

_LOWEST_SCORE = 0.05
_DOUBTFUL_FROM = 0.15
_QUOTA = 0.7
_PICKED_SHARE = 0.8


@dataclass
class Opinion:
    """What a teacher makes of a text. Scores are the chance of being any entity.

    `shares` has, for each span, the chance that its label is then right.
    """

    believed: list[ScoredSpan] = field(default_factory=list)
    doubtful: list[ScoredSpan] = field(default_factory=list)
    shares: dict[ScoredSpan, float] = field(default_factory=dict)


def ask_teacher(
    head: Head, texts: Sequence[Text], encode: Encode, *, confidence: float
) -> list[Opinion]:
    """Believe the spans that are entities with at least this `confidence`."""
    opinions = [Opinion() for _ in texts]
    for hit in find_hits(texts, encode, [head], lambda _: _LOWEST_SCORE):
        span = hit.span._replace(score=min(hit.span.score / hit.share, 1.0))
        if span.score >= min(_DOUBTFUL_FROM, confidence):
            opinions[hit.text].shares[span] = hit.share
    for opinion in opinions:
        for span in sorted(drop_crossing(opinion.shares, head.ruled_out)):
            is_sure = span.score >= confidence
            (opinion.believed if is_sure else opinion.doubtful).append(span)
    return opinions


def fill_quotas(
    opinions: Sequence[Opinion], support: Sequence[SpanTargets], growth: float
) -> None:
    """Believe the best doubtful spans of labels that are found too rarely.

    Otherwise a student would find them more rarely still. The raw text is `growth`
    times as long as the `support`.
    """
    counts = Counter(span.label for target in support for span in target.positive)
    # Examples are picked to show every label, so the rarest count says little.
    picked = _PICKED_SHARE * min(counts.values())
    room = {x: _QUOTA * growth * (count - picked) for x, count in counts.items()}
    found = Counter(span.label for opinion in opinions for span in opinion.believed)
    doubtful = [(span, opinion) for opinion in opinions for span in opinion.doubtful]
    doubtful.sort(key=lambda pair: -pair[0].score * pair[1].shares[pair[0]])
    for span, opinion in doubtful:
        if found[span.label] < room.get(span.label, 0):
            found[span.label] += 1
            opinion.doubtful.remove(span)
            opinion.believed.append(span)


@torch.no_grad()
def apply_margins(
    opinions: Sequence[Opinion],
    head: Head,
    texts: Sequence[Text],
    words: Sequence[torch.Tensor],
    support: tuple[Sequence[Text], Sequence[SpanTargets], Sequence[torch.Tensor]],
) -> None:
    """SiTNER's filter: doubt a span that lies outside its label's decision margin.

    `words` has each text's vectors, and the `support` ends with those of its own.
    """
    vectors, labels = _mention_vectors(head, *support)
    prototypes = class_means(vectors, labels, len(head.labels))
    margins = decision_margins(vectors, labels, len(head.labels))
    believed = [SpanTargets([Labelled(*s[:3]) for s in x.believed]) for x in opinions]
    vectors, labels = _mention_vectors(head, texts, believed, words)
    cosines = (vectors @ prototypes.T).gather(1, labels[:, None]).squeeze(1)
    verdicts = iter((cosines >= margins[labels]).tolist())
    for opinion in opinions:
        spans, opinion.believed = opinion.believed, []
        for span in spans:
            (opinion.believed if next(verdicts) else opinion.doubtful).append(span)


def _mention_vectors(
    head: Head,
    texts: Sequence[Text],
    targets: Sequence[SpanTargets],
    vectors: Sequence[torch.Tensor],
) -> tuple[torch.Tensor, torch.Tensor]:
    words = torch.cat([own for own in vectors if len(own)])
    spans, labels = mention_rows(texts, targets, head.labels, words.device)
    return head.span_vectors(words, spans), labels
