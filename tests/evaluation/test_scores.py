import numpy
import pytest
from hypothesis import given
from scipy.optimize import linear_sum_assignment

from spacy_fewner.evaluation.flat import FlatEvaluation
from spacy_fewner.evaluation.overlap import count_overlapping_pairs
from spacy_fewner.evaluation.scores import Evaluation
from spacy_fewner.nesting import flat_view

from ..support import MENTIONS, marked


def test_scores_of_a_worked_example():
    gold = marked("[Ana of [Rouen|LOC]|PERS] met [Eva|PERS] in [Old Tours|LOC]")
    guess = marked("[Ana of Rouen|PERS] met [Eva|LOC] in Old [Tours|LOC]")
    evaluation = Evaluation()
    evaluation.add(gold, guess.spans)
    assert evaluation.exact.scores() == pytest.approx(
        {"p": 1 / 3, "r": 1 / 4, "f": 2 / 7, "gold": 4, "predicted": 3}
    )
    assert evaluation.overlap.scores()["f"] == pytest.approx(4 / 7)
    assert (evaluation.inner.gold, evaluation.inner.recalled) == (1, 0)
    assert (evaluation.outer.gold, evaluation.outer.recalled) == (3, 1)
    assert evaluation.label_scores()["PERS"]["f"] == pytest.approx(2 / 3)


def test_partial_gold_does_not_judge_what_it_leaves_open():
    evaluation = Evaluation()
    gold = marked("[Ana|PERS] met Eva in Tours", complete=frozenset({"PERS"}))
    evaluation.add(gold, marked("[Ana|PERS] met [Eva|PERS] in [Tours|LOC]").spans)
    assert (evaluation.exact.predicted, evaluation.unjudged) == (2, 1)


@given(MENTIONS, MENTIONS)
def test_relaxed_matching_is_a_maximum_matching(gold, predicted):
    overlaps = numpy.array(
        [
            [a.label == b.label and a.start < b.end and b.start < a.end for b in gold]
            for a in predicted
        ]
    ).reshape(len(predicted), len(gold))
    best = overlaps[linear_sum_assignment(overlaps, maximize=True)].sum()
    assert count_overlapping_pairs(gold, predicted) == best


@given(MENTIONS, MENTIONS)
def test_seqeval_sees_exactly_the_flat_spans(gold, predicted):
    evaluation = FlatEvaluation()
    evaluation.add(gold, predicted)
    wanted, got = set(flat_view(gold)), set(flat_view(predicted))
    expected = 2 * len(wanted & got) / max(len(wanted) + len(got), 1)
    assert evaluation.scores()["f"] == pytest.approx(expected)
