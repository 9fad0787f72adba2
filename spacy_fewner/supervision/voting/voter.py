"""A small model that learns, from matches alone, which words belong to names."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...model.spelling import NGRAM_BUCKETS
from ..matched import MatchedCorpus
from .features import CONTEXT_WORDS, OFFSETS, WordFeatures

_HIDDEN = 128
_EMBEDDING = 32
_MATCHED_A_STEP = 96
_UNMATCHED_A_STEP = 160
_DROPOUT = 0.7
# Generalised cross-entropy (Zhang and Sabuncu, 2018) gives up on an unmatched word
# that looks just like a name, where plain cross-entropy would insist.
_TOLERANCE = 0.7
_IGNORED_FORMS = 0.5
_COMMON_FORMS = 100
# Embeddings start at zero and are rarely updated, so they are scaled up to keep pace.
_NGRAM_SCALE = 4.0
_CONTEXT_SCALE = 2.5


class Votes(NamedTuple):
    """Logits for each word: in a name, its first, its last; and (words, labels)."""

    inside: Tensor
    first: Tensor
    last: Tensor
    labels: Tensor


class Voter(nn.Module):
    """Learns from the matches, except those of the words that are `held_out`.

    A voter that `reads_spelling` also sees letters and the neighbours' identity. That
    helps with a full dictionary, but a small one is then learnt by heart.
    """

    def __init__(
        self,
        corpus: MatchedCorpus,
        features: WordFeatures,
        held_out: Tensor,
        *,
        reads_spelling: bool,
        positive_weight: float,
    ) -> None:
        super().__init__()
        self._corpus, self._features = corpus, features
        self._reads_spelling = reads_spelling
        width = features.dense(torch.tensor([0])).shape[1]
        if reads_spelling:
            self.ngrams = nn.EmbeddingBag(NGRAM_BUCKETS, _EMBEDDING, padding_idx=0)
            self.context = nn.EmbeddingBag(len(OFFSETS) * CONTEXT_WORDS, _EMBEDDING)
            nn.init.zeros_(self.ngrams.weight)
            nn.init.zeros_(self.context.weight)
            width += 2 * _EMBEDDING
        self.hidden = nn.Linear(width, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 3 + len(corpus.labels))
        self._optimizer = torch.optim.AdamW(
            self.parameters(), 2e-3, weight_decay=0.1, fused=True
        )
        counts = corpus.term_counts()
        # A term that recurs is still one example of what names look like.
        self._rarity = corpus.per_word(
            [counts[n.term] ** -0.5 for n in corpus.outer], 0
        )
        self._matched = self._rarity * ~held_out
        # A name that the dictionary lacks must not be a negative for every voter.
        ignored = torch.rand(len(features.form_counts)) < _IGNORED_FORMS
        ignored[:_COMMON_FORMS] = False
        self._unmatched = ((self._matched == 0) & ~ignored[features.forms]).float()
        n_matched = corpus.is_matched.sum()
        self._balance = positive_weight * n_matched / (len(corpus.words) - n_matched)
        self._edges = torch.stack([corpus.is_first, corpus.is_last], dim=1).float()

    def learn(self, steps: int) -> None:
        matched = _draw(self._matched, steps, _MATCHED_A_STEP)
        unmatched = _draw(self._unmatched, steps, _UNMATCHED_A_STEP)
        for words, others in zip(matched, unmatched, strict=True):
            logits = self._logits(torch.cat([words, others]), dropout=_DROPOUT)
            own, rest = logits[: len(words)], logits[len(words) :, 0]
            outside = (functional.logsigmoid(-rest) * _TOLERANCE).exp()
            inside = -functional.logsigmoid(own[:, 0]).mean()
            loss = self._balance * inside + (1 - outside).mean() / _TOLERANCE
            torch.autograd.backward(loss + self._naming_loss(own, words))
            self._optimizer.step()
            self._optimizer.zero_grad()

    @torch.no_grad()
    def vote(self) -> Tensor:
        """(words, 3 + labels): the columns of `Votes`."""
        words = torch.arange(len(self._corpus.words))
        logits = torch.cat([self._logits(part) for part in words.split(4096)])
        # A word that is mostly a name elsewhere is likelier to be one here.
        usual = self._features.form_means(logits[:, :1])[self._features.forms, 0]
        logits[:, 0] += (usual - logits[:, 0]).clamp(min=0) / 2
        return logits

    def _naming_loss(self, logits: Tensor, words: Tensor) -> Tensor:
        """The loss on edges and labels, in which every term counts the same."""
        edges = functional.binary_cross_entropy_with_logits(
            logits[:, 1:3], self._edges[words], reduction="none"
        )
        shares = logits[:, 3:].log_softmax(1)
        labels = shares.masked_fill(~self._corpus.allowed[words], -torch.inf)
        weights = self._rarity[words]
        return (edges.mean(1) - labels.logsumexp(1)) @ weights / weights.sum()

    def _logits(self, words: Tensor, dropout: float = 0.0) -> Tensor:
        features = self._features
        inputs = features.dense(words)
        if self._reads_spelling:
            ngrams = self.ngrams(features.ngrams[features.forms[words]])
            context = self.context(features.context(words))
            parts = [inputs, _NGRAM_SCALE * ngrams, _CONTEXT_SCALE * context]
            inputs = torch.cat(parts, dim=1)
        if dropout:
            inputs = inputs * (torch.rand_like(inputs) >= dropout) / (1 - dropout)
        logits: Tensor = self.output(functional.gelu(self.hidden(inputs)))
        return logits


def _draw(weights: Tensor, steps: int, size: int) -> Tensor:
    return torch.multinomial(weights, steps * size, replacement=True).view(steps, size)
