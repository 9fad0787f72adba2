"""PO-TreeCRF."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.model.head import Encoded, Found
from spacy_fewner.supervision.loss import Judged

from ..layers import Biaffine
from ..rival import Rival

_SIZE = 96
# Time grows with the cube of a tree's words.
_TREE_WORDS = 128
_NEVER = -1e4


class PoTreeCrf(Rival):
    """Fu et al. (2021), "Nested Named Entity Recognition with Partially-Observed
    TreeCRFs".

    Biaffine potentials, standardised in each sentence, score labelled binary trees.
    The loss is the log probability of the trees that hold the entities, with a latent
    label on their other nodes. A node that crosses an entity keeps the weight
    `smoothing`. CKY finds the best tree.

    Departures: a text is cut into trees of 128 words, and an entity across a cut is
    lost.
    """

    def build(self, *, smoothing: float = 0.02) -> None:
        self.log_smoothing = math.log(smoothing) if smoothing else _NEVER
        self.biaffine = Biaffine(self.width, _SIZE, self.n_classes)
        # Potentials that are all alike could not be standardised.
        torch.nn.init.normal_(self.biaffine.form, std=0.02)

    def potentials(self, batch: Encoded) -> Iterator[tuple[int, int, Tensor]]:
        """Each tree's text, its first word there, and (start, width - 1, class)."""
        widest = min(max(batch.lengths), _TREE_WORDS)
        table = self.biaffine(self.states(batch.vectors), widest)
        for text, own in enumerate(table.split(batch.lengths)):
            for number, tree in enumerate(own.split(_TREE_WORDS)):
                tree, places = tree[:, : len(tree)], torch.arange(len(tree))
                real = tree[places[:, None] + places < len(tree)]
                spread = real.std(correction=0) + 1e-6
                yield text, number * _TREE_WORDS, (tree - real.mean()) / spread

    def loss(self, batch: Encoded, judged: Judged) -> Tensor:
        entities, every, compatible = self.entities(batch, judged.classes), [], []
        for text, first, tree in self.potentials(batch):
            nodes = [
                (start - first, end - first, 1 + self.labels.index(label))
                for start, end, label, _ in entities[text]
                if first <= start and end <= first + len(tree)
            ]
            every.append(tree.logsumexp(2))
            compatible.append(observe(tree, nodes, self.log_smoothing))
        totals = inside(every + compatible)
        return totals[: len(every)].sum() - totals[len(every) :].sum()

    def find(self, candidates: Encoded, thresholds: Tensor) -> Found:
        by_text: list[list[ScoredSpan]] = [[] for _ in candidates.texts]
        trees = list(self.potentials(candidates))
        best = best_trees([tree.amax(2) for *_, tree in trees])
        for (text, first, tree), nodes in zip(trees, best, strict=True):
            starts, ends = torch.tensor(nodes).unbind(1)
            scores, classes = tree[starts, ends - starts - 1].softmax(1).max(1)
            by_text[text] += [
                ScoredSpan(first + start, first + end, self.labels[own - 1], score)
                for (start, end), own, score in zip(
                    nodes, classes.tolist(), scores.tolist(), strict=True
                )
                if own
            ]
        return self.found(candidates, by_text, thresholds)

    def decode(self, spans: list[ScoredSpan]) -> list[ScoredSpan]:
        return spans


def observe(tree: Tensor, nodes: list[tuple[int, int, int]], crossing: float) -> Tensor:
    """(start, width - 1) of log weights, once `nodes` have their classes."""
    starts = torch.arange(len(tree), device=tree.device)[:, None]
    ends = starts + starts.T + 1
    classes, crosses = torch.zeros_like(ends), torch.zeros_like(ends, dtype=torch.bool)
    for start, end, own in nodes:
        classes[start, end - start - 1] = own
        crosses |= (starts < start) & (start < ends) & (ends < end)
        crosses |= (start < starts) & (starts < end) & (end < ends)
    return tree.gather(2, classes[:, :, None]).squeeze(2) + crossing * crosses


def inside(trees: list[Tensor]) -> Tensor:
    """For each table of log weights, the log of the total over all binary trees."""
    chart = _fill(trees, best=False)[0]
    return torch.stack([chart[len(tree) - 1][n, 0] for n, tree in enumerate(trees)])


def best_trees(trees: list[Tensor]) -> Iterator[list[tuple[int, int]]]:
    """For each table, the nodes of the heaviest tree."""
    splits = [own.tolist() for own in _fill(trees, best=True)[1]]
    for number, tree in enumerate(trees):
        nodes = [(0, len(tree))]
        for start, end in nodes:
            if end - start > 1:
                middle = start + 1 + splits[end - start - 2][number][start]
                nodes += (start, middle), (middle, end)
        yield nodes


def _fill(trees: list[Tensor], *, best: bool) -> tuple[list[Tensor], list[Tensor]]:
    """By width, each span's total or best weight and its split: (trees, start)."""
    size = max(map(len, trees))
    table = torch.stack([functional.pad(x, (0, size - len(x)) * 2) for x in trees])
    by_width = table.unbind(2)
    chart, splits = [by_width[0]], []
    # Each span's left parts from the narrowest, and its right parts from the widest.
    left = right = by_width[0][:, :, None]
    for width in range(2, size + 1):
        left, right = left[:, :-1], right[:, 1:]
        if best:
            below, split = (left + right).max(dim=2)
            splits.append(split)
        else:
            below = (left + right).logsumexp(2)
        chart.append(below + by_width[width - 1][:, : size - width + 1])
        left = torch.cat([left, chart[-1][:, :, None]], dim=2)
        right = torch.cat([chart[-1][:, :, None], right], dim=2)
    return chart, splits
