"""IoBP."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.model.tagging.tagger import TaggerShape, TagHead
from spacy_fewner.supervision.loss import Judged

from ..rival import Rival

_CHUNK = 96


class Iobp(Rival):
    """Wang, Shindo, Matsumoto and Watanabe (2021), "Nested Named Entity Recognition
    via Explicitly Excluding the Influence of the Best Path".

    A word's state is cut into a chunk for each of `levels` of nesting. One CRF tags
    level after level from the inside out, each tag going by the chunks that are left.
    The chunk that best supports the chosen tag is then retired.

    Departures: a perceptron replaces the BiLSTM, and tags are BIO, not BIOES.
    """

    def build(self, *, levels: int = 3) -> None:
        self.levels = levels
        self.project = nn.Linear(self.width, levels * _CHUNK)
        self.tagger = TagHead(_CHUNK, self.labels, TaggerShape(0, crf=True))

    def chunk_scores(self, batch: Encoded) -> Tensor:
        """(words, chunks, tags)."""
        states = functional.gelu(self.project(self.states(batch.vectors)))
        return self.tagger.output.forward(states.unflatten(1, (self.levels, _CHUNK)))

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        by_text = [by_level(own) for own in self.entities(batch, judged.classes)]
        scores, emissions, paths = self.chunk_scores(batch), [], []
        for level in range(self.levels):
            tags = [
                self.tagger.tags_of((span[:3] for span in own.get(level, ())), length)
                for own, length in zip(by_text, batch.lengths, strict=True)
            ]
            emissions += scores.logsumexp(1).split(batch.lengths)
            paths += tags
            scores = retire(scores, torch.cat(tags))
        assert self.tagger.crf
        return self.tagger.crf.loss(emissions, paths)

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        by_text = self.chunk_scores(candidates).split(candidates.lengths)
        return self.found(candidates, map(self.peel, by_text), thresholds)

    def peel(self, scores: Tensor) -> list[ScoredSpan]:
        """One text's spans, level by level until one is empty."""
        found: list[ScoredSpan] = []
        for _ in range(self.levels):
            if not (spans := list(self.tagger.spans_of(scores.logsumexp(1)))):
                break
            found += spans
            tags = self.tagger.tags_of((span[:3] for span in spans), len(scores))
            scores = retire(scores, tags)
        return found


def retire(scores: Tensor, tags: Tensor) -> Tensor:
    """Rule out, for each word, the chunk that gives its tag the highest score."""
    best = scores[torch.arange(len(tags)), :, tags].argmax(1)
    is_best = functional.one_hot(best, scores.shape[1]).bool()
    return scores.masked_fill(is_best[:, :, None], -torch.inf)


def by_level(spans: list[ScoredSpan]) -> dict[int, list[ScoredSpan]]:
    """Level 0 holds no other span, and any other is one above the highest inside it."""
    heights: dict[ScoredSpan, int] = {}
    levels: dict[int, list[ScoredSpan]] = {}
    for span in sorted(spans, key=lambda span: span.end - span.start):
        below = (
            h for x, h in heights.items() if x.start < span.end and span.start < x.end
        )
        heights[span] = 1 + max(below, default=-1)
        levels.setdefault(heights[span], []).append(span)
    return levels
