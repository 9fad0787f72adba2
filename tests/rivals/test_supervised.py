import math
from itertools import product

import pytest
import torch
from rivals.layers import Biaffine
from rivals.supervised import locate_and_label, po_treecrf
from rivals.supervised.iobp import Iobp, by_level
from rivals.supervised.ner_dp import NerDp

from spacy_fewner.model.decoding import ScoredSpan

from ..support import crosses
from .support import encoded, judged


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def test_the_biaffine_table_is_the_formula_for_each_span():
    layer, vectors = Biaffine(3, 2, 4), torch.randn(5, 3)
    torch.nn.init.normal_(layer.form)
    first, last = torch.nn.functional.gelu(layer.project(vectors)).chunk(2, dim=1)
    table = layer(vectors, 3)
    for start, width, c in product(range(3), range(3), range(4)):
        a, b, form = first[start], last[start + width], layer.form[:, c]
        score = a @ form[:2, :2] @ b + form[:2, 2] @ a + form[2, :2] @ b + form[2, 2]
        torch.testing.assert_close(table[start, width, c], score)


def test_ner_dp_scores_a_text_alike_in_any_company_and_lets_no_spans_cross():
    head, vectors = NerDp([3], ["A"], 12, [("A", "A")]), torch.randn(5, 3)
    torch.nn.init.normal_(head.biaffine.form, std=0.1)
    together = head.class_logits(encoded(vectors, [2, 3]))
    torch.testing.assert_close(together[3:], head.class_logits(encoded(vectors[2:])))
    spans = [
        ScoredSpan(*x) for x in [(0, 3, "A", 0.9), (2, 4, "A", 0.8), (1, 2, "A", 0.7)]
    ]
    assert head.decode(spans) == [spans[0], spans[2]]


def test_seeds_close_to_an_entity_are_positive_and_weighted_by_overlap():
    seeds = torch.tensor([[0, 4], [1, 4], [2, 4], [6, 8]])
    entities, classes = torch.tensor([[9, 10], [0, 4]]), torch.tensor([1, 2])
    wanted, weights, goals = locate_and_label.assign(seeds, entities, classes)
    assert wanted.tolist() == [2, 2, 0, 0]
    assert weights.tolist() == [1, 0.75, 0.5, 1]
    assert goals[1].tolist() == [0, 4]


def test_the_regressor_pays_for_edges_and_overlap_and_stays_in_its_text():
    spans, goals = torch.tensor([[0.5, 4], [0, 1]]), torch.tensor([[0.0, 4], [2, 4]])
    expected = 0.125 + (1 - 3.5 / 4) + 1.5 + 2.5 + (1 + 1 / 4)
    assert locate_and_label.boundary_loss(spans, goals).item() == expected
    batch, seeds = encoded(torch.zeros(6, 1), [3, 3]), torch.tensor([[1, 2], [4, 5]])
    moved = locate_and_label.move(batch, seeds, torch.tensor([[-0.6, 5], [-3, -0.4]]))
    assert moved.tolist() == [[0, 3], [3, 5]]


def test_soft_nms_lowers_near_copies_and_spares_inner_spans():
    scores = {(0, 4): 0.9, (0, 3): 0.8, (0, 5): 0.6, (0, 1): 0.55}
    spans = [ScoredSpan(*bounds, "A", score) for bounds, score in scores.items()]
    kept = {x[:2]: x.score for x in locate_and_label.soft_nms(spans, 0.545)}
    assert kept == pytest.approx({(0, 4): 0.9, (0, 3): 0.72, (0, 1): 0.55})


def test_levels_go_from_the_inside_out():
    spans = [ScoredSpan(*x, "A", 1) for x in [(0, 5), (0, 2), (1, 2), (3, 4), (6, 9)]]
    levels = {n: sorted(x[:2] for x in own) for n, own in by_level(spans).items()}
    assert levels == {0: [(1, 2), (3, 4), (6, 9)], 1: [(0, 2)], 2: [(0, 5)]}


def test_iobps_loss_is_that_of_each_level_without_the_retired_chunks():
    head, batch = Iobp([3], ["A"], 12, levels=2), encoded(torch.randn(3, 3))
    transitions = torch.nn.init.normal_(head.tagger.crf.transitions)
    scores, left, expected = head.chunk_scores(batch), [{0, 1} for _ in range(3)], 0

    def weight(path):
        emitted = math.prod(
            sum(scores[word, chunk, tag].exp() for chunk in left[word])
            for word, tag in enumerate(path)
        )
        return emitted * transitions[path[:-1], path[1:]].sum().exp()

    # Tag 2 opens a name, and tag 1 goes on with it.
    for gold in ((0, 2, 0), (2, 1, 0)):
        expected -= (weight(gold) / sum(map(weight, product(range(3), repeat=3)))).log()
        for word, tag in enumerate(gold):
            left[word].remove(max(left[word], key=lambda c: scores[word, c, tag]))
    loss = head.loss(batch, judged(batch, {(1, 2): 1, (0, 2): 1}, 2))
    torch.testing.assert_close(loss, expected)


def test_iobp_finds_an_outer_span_once_the_inner_ones_chunk_is_retired():
    scores = torch.tensor([[[9.0, 0, 0], [0, 0, 5]], [[0, 0, 9], [0, 5, 0]]])
    spans = Iobp([3], ["A"], 12, levels=2).peel(scores)
    assert [span[:2] for span in spans] == [(1, 2), (0, 2)]


def binary_trees(start, end):
    if end - start == 1:
        return [[(start, end)]]
    return [
        [(start, end), *left, *right]
        for middle in range(start + 1, end)
        for left in binary_trees(start, middle)
        for right in binary_trees(middle, end)
    ]


def test_cky_finds_the_heaviest_of_all_trees():
    tables = [torch.randn(size, size) for size in (6, 1, 4)]
    for table, nodes in zip(tables, po_treecrf.best_trees(tables), strict=True):
        trees = binary_trees(0, len(table))
        weights = [sum(table[a, b - a - 1] for a, b in tree) for tree in trees]
        assert sorted(nodes) == sorted(trees[weights.index(max(weights))])


@pytest.mark.parametrize("smoothing", [0.0, 0.02])
def test_the_tree_loss_is_that_of_listing_every_tree(smoothing):
    head = po_treecrf.PoTreeCrf([3], ["A", "B"], 12, smoothing=smoothing)
    batch, expected = encoded(torch.randn(7, 3), [2, 5]), 0
    for (*_, table), gold in zip(
        head.potentials(batch), [{}, {(1, 4): 2, (1, 2): 1}], strict=True
    ):
        spans = encoded(table[:, 0]).spans.tolist()
        real = torch.stack([table[a, b - a - 1] for a, b in spans])
        assert real.mean().item() == pytest.approx(0, abs=1e-5)
        assert real.std(correction=0).item() == pytest.approx(1, abs=1e-3)
        every = compatible = 0
        for tree in binary_trees(0, len(table)):
            weights = {(a, b): table[a, b - a - 1].exp() for a, b in tree}
            every += math.prod(own.sum() for own in weights.values())
            compatible += math.prod(
                own[gold.get(node, 0)]
                * smoothing ** any(crosses(node, x) for x in gold)
                for node, own in weights.items()
            )
        expected += (every / compatible).log()
    loss = head.loss(batch, judged(batch, {(3, 6): 2, (3, 4): 1}, 3))
    torch.testing.assert_close(loss, expected)
