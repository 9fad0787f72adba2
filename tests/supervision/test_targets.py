import math

import numpy
import pytest
import torch

from spacy_fewner.model.head import SpanHead
from spacy_fewner.supervision.loss import Judged, span_loss
from spacy_fewner.supervision.targets import Labelled, SpanTargets


def allowed_classes(targets, *spans):
    verdicts = targets.judge(numpy.array(spans), ["A", "B"])
    return ["".join(numpy.array(list("-AB"))[row]) for row in verdicts.allowed]


@pytest.mark.parametrize(
    ("complete", "other"), [(True, "-"), (False, "-AB"), (frozenset("A"), "-B")]
)
def test_unmarked_spans_lack_only_the_complete_labels(complete, other):
    targets = SpanTargets([Labelled(0, 2, "A")], complete=complete)
    spans = (0, 2), (0, 1), (3, 4), (1, 3)
    assert allowed_classes(targets, *spans) == ["A", other, other, "-"]


def test_a_rejection_rules_out_one_label():
    targets = SpanTargets(rejected=[Labelled(0, 1, "A")], complete=False)
    assert allowed_classes(targets, (0, 1)) == ["-B"]


def test_an_unknown_span_allows_everything_in_complete_text():
    assert allowed_classes(SpanTargets(unknown=[(0, 1)]), (0, 1), (0, 2)) == [
        "-AB",
        "-",
    ]


@pytest.mark.parametrize(
    ("allowed", "label_weight", "probability"),
    [
        ([1, 0, 0], 1.0, 0.25),
        ([0, 1, 0], 1.0, 0.375),
        ([0, 1, 0], 0.0, 0.75),
        ([1, 0, 1], 1.0, 0.625),
        ([1, 1, 1], 1.0, 1.0),
    ],
)
def test_the_loss_is_that_of_the_allowed_classes(allowed, label_weight, probability):
    # This head gives every span 0.75 for being an entity, split evenly by label.
    head = SpanHead([4], ["A", "B"], 12).requires_grad_(False)
    head.finder.output.weight.zero_()
    head.finder.output.bias.fill_(math.log(3))
    head.prototypes.fill_(1)
    columns = [0, 2], list(map(bool, allowed)), label_weight, 2.0
    judged = Judged(*(torch.tensor([column]) for column in columns))
    loss = span_loss(head, torch.ones(3, 4), judged)
    assert loss.item() == pytest.approx(-2 * math.log(probability), abs=1e-5)
