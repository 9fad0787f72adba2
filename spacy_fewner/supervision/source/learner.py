"""The weights of source training, and its loss."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...model.encoder import WordEncoder
from ...model.head import SpanHead, span_means, unit
from ...model.passages import Text, group_passages
from ..alignment import MIN_WIDTH
from ..learning import judged_spans, unmarked_weight_for
from ..loss import span_loss
from ..starting import mention_rows, spell_out
from ..targets import SpanTargets
from .batches import SourceCorpus, Step

_ANY = "entity"
_DROPOUT = 0.1
_COSINE_SCALE = 15.0
_NAME_WEIGHT = 0.5
_CENTRE_RATE = 0.05


class SourceLearner(nn.Module):
    """One encoder and one label-free head, with prototypes for each corpus.

    A mention is also drawn to its label's name, which can later stand in for examples.
    """

    centres: Tensor

    def __init__(self, encoder: WordEncoder, corpora: Sequence[SourceCorpus]) -> None:
        super().__init__()
        self.encoder, self.corpora = encoder, corpora
        self.head = SpanHead(encoder.parts, [_ANY], MIN_WIDTH)
        self.prototypes = nn.ParameterList(
            torch.zeros(len(corpus.labels), encoder.width) for corpus in corpora
        )
        # As with a user's text, each corpus is seen relative to its own mean.
        self.register_buffer("centres", torch.zeros(len(corpora), encoder.width))
        self.to(encoder.device)
        encoder.make_tunable()

    def loss(self, step: Step) -> Tensor:
        """The loss per word of the query."""
        corpus = self.corpora[step.corpus]
        texts = [corpus.texts[index] for index in step.query]
        targets = [corpus.targets[index] for index in step.query]
        vectors = self.encoder(texts, mask=True)
        centre = self.centres[step.corpus]
        centre.lerp_(vectors.detach().mean(0), _CENTRE_RATE if centre.any() else 1.0)
        self.head.centre = centre.clone()
        vectors = functional.dropout(vectors, _DROPOUT)
        loss = self._finding_loss(texts, targets, vectors)
        mentions, labels = self._mentions(corpus, step.query, vectors)
        if len(labels):
            names = self._name_vectors(corpus.labels)
            loss += _NAME_WEIGHT * _typing_loss(mentions, labels, names)
            prototypes = self._prototypes(step, mentions, labels)
            known = prototypes.any(dim=1)[labels]
            loss += _typing_loss(mentions[known], labels[known], prototypes)
        return loss / len(vectors)

    def _finding_loss(
        self, texts: list[list[str]], targets: list[SpanTargets], vectors: Tensor
    ) -> Tensor:
        unlabelled = [
            replace(
                target,
                positive=[span._replace(label=_ANY) for span in target.positive],
                complete=target.complete is True,
            )
            for target in targets
        ]
        own, plain = vectors.split(list(map(len, texts))), list(map(Text, texts))
        weight = unmarked_weight_for(plain, unlabelled, [_ANY])
        loss = vectors.new_zeros(())
        for group in group_passages(plain, max_width=MIN_WIDTH, budget=len(vectors)):
            judged = judged_spans(group, unlabelled, [_ANY], weight, vectors.device)
            loss = loss + span_loss(self.head, group.look_up(own), judged)
        return loss

    def _mentions(
        self, corpus: SourceCorpus, indices: list[int], vectors: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The unit vectors of the texts' mentions, and their labels' indices."""
        spans, labels = mention_rows(
            [Text(corpus.texts[index]) for index in indices],
            [corpus.targets[index] for index in indices],
            corpus.labels,
            vectors.device,
        )
        return unit(span_means(vectors, spans) - self.head.centre), labels

    def _name_vectors(self, labels: list[str]) -> Tensor:
        names = list(map(spell_out, labels))
        rows = self.encoder(names).split(list(map(len, names)))
        return torch.stack([own.mean(dim=0) for own in rows]) - self.head.centre

    def _prototypes(self, step: Step, mentions: Tensor, labels: Tensor) -> Tensor:
        """A row for each label of the corpus: zeros where there is no prototype."""
        corpus, learnt = self.corpora[step.corpus], self.prototypes[step.corpus]
        if step.support:
            vectors = self.encoder([corpus.texts[index] for index in step.support])
            mentions, labels = self._mentions(corpus, step.support, vectors)
        sums = torch.zeros_like(learnt).index_add(0, labels, mentions)
        if step.support:
            return sums
        is_new = ~learnt.any(dim=1)
        learnt.data[is_new] = unit(sums.detach()[is_new])
        prototypes: Tensor = learnt
        return prototypes


def _typing_loss(mentions: Tensor, labels: Tensor, prototypes: Tensor) -> Tensor:
    logits = _COSINE_SCALE * mentions @ unit(prototypes).T
    logits = logits.masked_fill(~prototypes.any(dim=1), -torch.inf)
    return functional.cross_entropy(logits, labels, reduction="sum")
