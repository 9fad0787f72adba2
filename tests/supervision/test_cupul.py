from math import log

import pytest
import torch

from spacy_fewner.supervision.cupul.curriculum import admitted, confidence, difficulty
from spacy_fewner.supervision.cupul.risks import risk
from spacy_fewner.supervision.cupul.self_training import soft_targets

# Two words matched as label 1, one as label 2, and two unmatched.
P = [
    [0.1, 0.8, 0.1],
    [0.4, 0.4, 0.2],
    [0.2, 0.2, 0.6],
    [0.9, 0.05, 0.05],
    [0.5, 0.3, 0.2],
]
TAGS = [1, 1, 2, 0, 0]
CONFIDENCE = [0.8, 0.4, 1.0, 0.1, 0.7]

# Worked out on paper, with priors 0.1 and 0.2 and a positive weight of 10.
MAE_A = 2 / 3 * (0.1 * 0.4 + 0.2 * 0.4)
MAE_B = 2 / 3 * (0.1 * 0.75 + 0.2 * 0.8)
MAE_D = 2 / 3 * (0.1 * 0.9 / 0.8 + 0.2 * 0.8)
CE_A = -0.05 * log(0.8 * 0.4) - 0.2 * log(0.6)
CE_B = -0.05 * log(0.1 * 0.4) - 0.2 * log(0.2)
CE_D = -0.1 * log(0.1) / 0.8 - 0.2 * log(0.2)
CE_U = -log(0.9 * 0.5) / 2


def value(name, rows=P, tags=TAGS, priors=(0.1, 0.2), sure=CONFIDENCE):
    logits, tags, priors, sure = map(torch.tensor, (rows, tags, priors, sure))
    return float(risk(name, logits.log(), tags, priors, 10, sure))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("MPN", 0.94),
        ("MPU", 10 * MAE_A + 0.2 - MAE_B),
        ("Conf-MPU", 10 * (MAE_A + MAE_D - MAE_B) + 2 / 3 * 0.1),
        ("MPN-CE", 10 * CE_A + 0.7 * CE_U),
        # The negative part is below zero here, so it alone is turned back.
        ("MPU-CE", CE_B - CE_U),
        ("Conf-MPU-CE", 10 * (CE_A + CE_D - CE_B) - log(0.9)),
    ],
)
def test_each_risk(name, expected):
    assert value(name) == pytest.approx(expected, abs=1e-6)


def test_the_other_branches_of_the_risks():
    assert value("MPU", priors=(0.2, 0.4)) == pytest.approx(2 * MAE_B - 0.2, abs=1e-6)
    halved = 5 * CE_A + CE_U - CE_B / 2
    assert value("MPU-CE", priors=(0.05, 0.1)) == pytest.approx(halved, abs=1e-6)
    assert value("Conf-MPU", sure=[0.0] * 5) == pytest.approx(0.2, abs=1e-6)


@pytest.mark.parametrize("name", ["MPU", "Conf-MPU"])
def test_a_batch_with_no_match(name):
    assert value(name, P[3:], [0, 0], sure=[0.0, 0.0]) == pytest.approx(0.2, abs=1e-6)


def test_difficulty_and_confidence():
    votes = torch.tensor([[[0.5, 0.5]], [[0.9, 0.1]], [[0.5, 0.5]]]).log()
    one_way = 0.5 * log(0.5 / 0.9) + 0.5 * log(0.5 / 0.1)
    other_way = 0.9 * log(0.9 / 0.5) + 0.1 * log(0.1 / 0.5)
    assert difficulty(votes).item() == pytest.approx((one_way + other_way) / 2 * 2 / 3)
    assert confidence(votes).item() == pytest.approx(1.1 / 3)


def test_curricula_follow_the_power_law_and_end_with_every_word():
    hardness = torch.arange(31.0).flip(0)
    stages = [admitted(hardness, stage, 5) for stage in range(1, 6)]
    assert [int(stage.sum()) for stage in stages] == [16, 24, 28, 30, 31]
    assert hardness[stages[0]].max() == 15


def test_soft_targets_are_sharpened_or_cleared():
    targets = soft_targets(torch.tensor([[0.1, 0.6, 0.3], [0.5, 0.2, 0.3]]))
    # 0.36 / 0.8 and 0.09 / 0.6 are as 3 to 1.
    expected = torch.tensor([[0.1, 0.675, 0.225], [1, 0, 0]])
    torch.testing.assert_close(targets, expected)
