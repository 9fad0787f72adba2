import math
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.model.encoder import MASKED
from spacy_fewner.model.passages import Text
from spacy_fewner.model.sitner_head import SitnerHead
from spacy_fewner.supervision.pseudo.inserted import Inserter
from spacy_fewner.supervision.sitner.insertion import insert
from spacy_fewner.supervision.sitner.loss import remember
from spacy_fewner.supervision.sitner.margins import decision_margins, margin_loss
from spacy_fewner.supervision.sitner.negatives import sample_negatives
from spacy_fewner.supervision.targets import Labelled, SpanTargets

from ..support import BOUNDS


def at(*degrees):
    angles = torch.tensor(degrees).deg2rad()
    return torch.stack([angles.cos(), angles.sin()], dim=1)


def cosines(*degrees):
    return pytest.approx([math.cos(math.radians(x)) for x in degrees], abs=1e-5)


def test_a_margin_leaves_each_member_out_of_its_own_prototype():
    # The member at 90 lies 80 degrees from the mean of those at 0 and 20.
    vectors, classes = at(0, 20, 90, 180, 210), torch.tensor([0, 0, 0, 1, 1])
    assert decision_margins(vectors, classes, 2).tolist() == cosines(80, 30)


def test_a_single_mention_borrows_the_mean_margin():
    margins = decision_margins(at(0, 60, 90, 90, 200), torch.tensor([0, 0, 1, 1, 2]), 3)
    assert margins.tolist() == pytest.approx([0.5, 1, 0.75])


def test_with_only_single_mentions_a_margin_reaches_the_nearest_rival():
    margins = decision_margins(at(0, 30, 80), torch.arange(3), 3)
    assert margins.tolist() == cosines(30, 30, 50)


def test_the_margin_loss_against_the_formula():
    def sigmoid(x):
        return 1 / (1 + math.exp(-x))

    pull = 0.5 * math.exp(-4) * sigmoid(3)
    push = 0.5 * math.exp(6) * sigmoid(1) * 0.1
    scores = torch.tensor([[0.4, 0.6, 0.1], [0.4, 0.45, 0.1]])
    losses = margin_loss(scores, torch.tensor([0, 0]), torch.tensor([0.7, 0.5, 0.2]))
    assert losses.tolist() == pytest.approx([math.log(1 + pull * push), 0], abs=1e-5)


def test_negatives_come_from_beside_the_entity_and_from_afar():
    negatives = torch.tensor([(a, b) for a in range(40) for b in range(a + 1, a + 6)])
    rows = sample_negatives(negatives, torch.tensor([[20, 23]]), words=5)
    near = [abs(a - 20) <= 2 and abs(b - 23) <= 2 for a, b in negatives[rows].tolist()]
    assert (near.count(True), near.count(False)) == (8, 10)


def test_a_mention_that_comes_again_replaces_its_old_vector():
    head = SitnerHead([1], ["A"], 12, margin_weight=1)
    vectors = torch.eye(3)
    remember(head, ["x", "y"], vectors[:2], torch.tensor([1, 1]))
    remember(head, ["x"], vectors[2:], torch.tensor([1]))
    assert head.prototypes[1].tolist() == pytest.approx([0, 0.5**0.5, 0.5**0.5])


def test_insertion_keeps_other_spans_and_doubts_the_one_around():
    words = ["Ana", "of", "Tours", "met", "Eva"]
    slot = Labelled(2, 3, "LOC")
    targets = SpanTargets([Labelled(0, 3, "PERS"), slot, Labelled(4, 5, "PERS")])
    words, targets = insert(words, targets, slot, ["Le", "Mans"])
    assert words == ["Ana", "of", "Le", "Mans", "met", "Eva"]
    assert set(targets.positive) == {Labelled(2, 4, "LOC"), Labelled(5, 6, "PERS")}
    assert targets.unknown == [(0, 4), (2, 3), (3, 4)]


@given(st.lists(BOUNDS, min_size=1, max_size=6, unique=True), st.integers(1, 4))
def test_after_insertion_every_span_still_has_its_words(bounds, length):
    words, name = [str(i) for i in range(20)], ["new"] * length
    spans = [Labelled(a, b, " ".join(words[a:b])) for a, b in bounds]
    slot, *others = spans
    changed, targets = insert(words, SpanTargets(spans), slot, name)
    apart = [s.label for s in others if s.end <= slot.start or s.start >= slot.end]
    assert {s.label: " ".join(changed[s.start : s.end]) for s in targets.positive} == {
        slot.label: " ".join(name)
    } | {label: label for label in apart}


def test_masks_spare_the_inserted_name():
    random.seed(0)
    host = Text(["to", "Tours", "now"]), SpanTargets([Labelled(1, 2, "LOC")])
    names = [(["Le", "Mans"], "LOC"), (["Ana"], "PERS")]
    assert Inserter([host], names, 1.0)()[0].words == [MASKED, "Le", "Mans", MASKED]
    assert Inserter([host], names, 0.0)()[0].words == ["to", "Le", "Mans", "now"]
