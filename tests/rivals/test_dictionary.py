import math
from itertools import permutations

import pytest
import torch
from rivals.dictionary import santa
from rivals.dictionary.bond import Bond
from rivals.dictionary.censor import Censor, pass_on, uncertainty
from rivals.dictionary.conf_mpu import ConfMpu
from rivals.dictionary.cupul import Cupul
from rivals.dictionary.matches import longest_matches
from rivals.dictionary.mproto import MProto, transport
from rivals.dictionary.scdl import Lesson, Pair, Scdl
from rivals.dictionary.tagging import sharpened
from rivals.rival import focal_loss

from spacy_fewner.supervision.matched import Known, MatchedCorpus

from .support import Says, encoded

SHAPE = [2], ["A"], 12


def advance(head, steps):
    for _ in range(steps):
        head.start_step()


def tag_loss(head, *tags):
    return head.tag_loss(encoded(torch.zeros(len(tags), 2)), torch.tensor(tags)).item()


def test_matches_are_flat_and_counted_within_their_text():
    known = [Known(0, 2, "a b", frozenset("YX")), Known(1, 2, "b", frozenset("Z"))]
    targets = longest_matches(MatchedCorpus([["c"], ["a", "b"]], [[], known]))
    assert [[span[:3] for span in x.positive] for x in targets] == [[], [(0, 2, "X")]]


def test_a_term_with_two_labels_takes_the_one_that_its_word_has_elsewhere():
    known = [Known(0, 1, "a", frozenset("XY")), Known(1, 3, "a b", frozenset("Y"))]
    [targets] = longest_matches(MatchedCorpus([["a", "a", "b"]], [known]))
    assert [span.label for span in targets.positive] == ["Y", "Y"]


def test_conf_mpu_takes_as_outside_only_what_its_binary_tagger_doubts():
    weights = {"binary_weight": 2.0, "positive_weight": 3.0}
    head = ConfMpu(*SHAPE, steps=2, binary_share=0.5, priors={"A": 0.1}, **weights)
    head.binary = Says([0.2, 0.8], [0.1, 0.9], [0.7, 0.3])
    head.tagger = Says([0.4, 0.6], [0.5, 0.5], [0.9, 0.1])
    # With two classes, the absolute error is one minus the right one's probability.
    advance(head, 1)
    assert tag_loss(head, 1, 0, 0) == pytest.approx(2 * 0.02 + (0.6 - 0.08))
    advance(head, 1)
    corrected = 0.1 * (0.4 + 0.6 / 0.8 - 0.6)
    assert tag_loss(head, 1, 0, 0) == pytest.approx(3 * corrected + 0.1)


def test_cupul_admits_the_words_that_its_voters_agree_on_first():
    head = Cupul(
        *SHAPE, steps=20, voter_share=0.0, tagger_risk="MPN", priors={"A": 0.5}
    )
    votes = [Says([0.9, 0.1], [p, 1 - p]) for p in (0.1, 0.5, 0.9)]
    head.voters, head.tagger = torch.nn.ModuleList(votes), Says([0.8, 0.2], [0.4, 0.6])
    advance(head, 1)
    assert tag_loss(head, 0, 0) == pytest.approx(0.5 * 0.2)
    advance(head, 19)
    assert tag_loss(head, 0, 0) == pytest.approx(0.5 * (0.2 + 0.6) / 2)


def test_targets_are_squared_and_divided_by_their_class_total():
    targets = sharpened(torch.tensor([[0.9, 0.1], [0.6, 0.4]]).log())
    assert targets[:, 1].tolist() == pytest.approx([0.02 / 0.56, 0.32 / 0.56])


def test_bond_leaves_the_matches_for_a_teacher_that_it_renews():
    head = Bond(*SHAPE, steps=4, warm_up=0.25, period=0.5)
    head.student, head.teacher = Says([0.9, 0.1], [0.6, 0.4]), Says([1, 1.0], [1, 1.0])
    advance(head, 1)
    assert tag_loss(head, 1, 0) == pytest.approx(-math.log(0.1 * 0.6) / 2)
    advance(head, 1)
    # Only the first word's target is sure enough, and it contradicts the match.
    expected = -(0.54 * math.log(0.9) + 0.02 * math.log(0.1)) / 0.56
    assert tag_loss(head, 1, 0) == pytest.approx(expected)
    head.student.logits.data.zero_()
    advance(head, 1)
    assert head.teacher.logits.any()
    advance(head, 1)
    assert not head.teacher.logits.any()


def test_scdl_keeps_what_the_teacher_confirms_and_then_swaps_labels():
    head = Scdl(*SHAPE, steps=4, warm_up=0.0, period=0.25)
    outside, inside, unsure = [0.99, 0.01], [0.01, 0.99], [0.55, 0.45]
    head.first = Pair(Says(outside, inside, inside, unsure))
    head.second = Pair(Says(inside, inside, outside, unsure))
    batch, tags = encoded(torch.zeros(4, 2)), torch.tensor([0, 0, 1, 0])

    def chosen():
        head.start_step()
        return [lesson.chosen.int().tolist() for lesson in head.lessons(batch, tags)]

    assert chosen() == [[1, 0, 1, 0], [0, 0, 0, 0]]
    assert chosen() == [[0, 1, 0, 0], [0, 1, 0, 0]]


def test_a_schedule_and_its_teachers_are_buffers_which_a_checkpoint_keeps():
    head, resumed = (Bond(*SHAPE, steps=4, warm_up=0.25) for _ in range(2))
    advance(head, 2)
    resumed.load_state_dict(dict(head.named_buffers()), strict=False)
    assert resumed.step == 2
    assert resumed.teacher.output.weight.equal(head.student.output.weight)


def test_a_teacher_is_a_moving_average():
    pair = Pair(Says([1.0, 1.0]))
    pair.student.logits.data += 10
    pair.follow(0.9)
    pair.follow(0.9)
    assert pair.teacher.logits[0].tolist() == pytest.approx([1.9, 1.9])


def test_censor_drops_a_label_that_wavers_under_dropout():
    passes = torch.tensor([[[0.2, 0.8], [0.9, 0.1]], [[0.6, 0.4], [0.9, 0.1]]]).log()
    variances = uncertainty(passes, torch.tensor([1, 0]))
    assert variances.tolist() == pytest.approx([0.04, 0], abs=1e-6)
    pair, noise = Pair(Says([0.01, 0.99], [0.99, 0.01])), iter([*passes] * 4)
    clean = pair.student.logits
    pair.teacher.forward = lambda _, noisy=False: next(noise) if noisy else clean
    lesson = Censor(*SHAPE, steps=4).lesson(pair, None, torch.tensor([1, 0]))
    assert lesson.chosen.tolist() == [False, True]


def test_censor_passes_on_the_chosen_labels_with_the_lowest_loss():
    logits = torch.tensor([[0.4, 0.6], [0.1, 0.9], [0.01, 0.99]]).log()
    inside, outside = torch.eye(2)[[1, 1, 1]], torch.eye(2)[[0, 0, 0]]
    giver = Lesson(logits, inside, torch.tensor([True, True, False]))
    taker = Lesson(logits, outside, torch.tensor([True, False, False]))
    lesson = pass_on(giver, taker, 0.5)
    assert lesson.chosen.tolist() == [True, True, False]
    assert lesson.targets.argmax(1).tolist() == [0, 1, 0]


def test_santa_has_one_loss_for_matches_and_another_for_the_rest():
    log_p, targets = torch.tensor([[0.2, 0.8]]).log(), torch.tensor([[0.25, 0.75]])
    focal = -0.25 * 0.64 * math.log(0.2) - 0.75 * 0.04 * math.log(0.8)
    assert focal_loss(log_p, targets).item() == pytest.approx(focal)
    tolerant = (1 - 0.2**0.3) / 0.3 + 0.1 * (0.2**0.5 + 0.8**0.5)
    assert santa.tolerant_loss(0.7 * log_p).item() == pytest.approx(tolerant)
    vectors = torch.tensor([[1, 0], [1, 0], [0.8, 0.6]])
    contrast = santa.contrastive_loss(vectors, torch.tensor([1, 1, 2]))
    assert contrast.item() == pytest.approx(2 * math.log(1 + math.exp(-2)))


def test_santa_remembers_predictions_and_asks_its_neighbours():
    head = santa.Santa([2], ["A", "B"], 12).requires_grad_(False)
    batch, marked = encoded(torch.zeros(1, 2)), torch.tensor([[0.0, 1, 0]])
    said = torch.tensor([[0.1, 0.6, 0.3]])
    assert head.recall(batch, batch.spans, marked, said).equal(marked)
    assert head.recall(batch, batch.spans, marked, marked).equal(said)
    head.output.weight.zero_()
    head.output.bias.copy_(said[0].log())
    head.stored[:64, 0], head.stored_classes[64:, 1] = 1, 1
    head.stored_classes[:16, 1], head.stored_classes[16:64, 2] = 1, 1
    [blended] = head.classify(head.stored[:1]).tolist()
    assert blended == pytest.approx([0.03, 0.18 + 0.175, 0.09 + 0.525])


def test_santa_mixes_only_the_borderline_spans_with_matches():
    head = santa.Santa([2], ["A", "B"], 12)
    head.output = torch.nn.Identity()
    marked, torn = torch.tensor([[0.0, 1, 0]]), torch.tensor([[0.4, 0.4, 0.2]]).log()
    rest = torch.cat([torn, torch.tensor([[0.9, 0.05, 0.05], [0.1, 0.8, 0.1]]).log()])
    # However the two are mixed, both classes that get a share have probability 0.4.
    assert head.mixup_loss(rest, torn, marked).item() == pytest.approx(-math.log(0.4))


def test_transport_finds_the_cheapest_even_assignment():
    costs = torch.tensor([[0.1, 0.5, 0.9], [0.0, 0.9, 0.8], [0.2, 0.8, 0.3]])
    cheapest = min(permutations(range(3)), key=lambda x: costs[range(3), x].sum())
    plan = transport(costs, torch.ones(3), 0.05)
    assert tuple(plan.argmax(1).tolist()) == cheapest != tuple(costs.argmin(1).tolist())
    assert plan.sum(0).tolist() == pytest.approx([1, 1, 1], abs=0.05)


def test_mproto_keeps_matches_to_their_class_and_lets_other_words_leave_o():
    head = MProto(*SHAPE, outside_mass=0.5)
    # Six unmatched words each lie by a prototype, and three matches by those of O.
    cosines = torch.cat([torch.eye(6), torch.eye(6)[:3] + 0.5 * torch.eye(6)[3:]])
    tags = torch.tensor([0] * 6 + [1] * 3)
    assert head.assign(cosines, tags).tolist() == [0, 1, 2, 3, 4, 5, 3, 4, 5]
    head.prototypes = torch.eye(6)
    head.network.forward = lambda *_, **__: torch.eye(6)
    kept = 3 * math.log(1 + 5 * math.exp(-head.scale))
    assert tag_loss(head, *[0] * 6) == pytest.approx(kept / 6, rel=0.01)
