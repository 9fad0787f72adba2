import math
from itertools import permutations

import pytest
import torch
from rivals.few_shot import container, esd, spanproto
from rivals.few_shot.nnshot import NnShot
from rivals.few_shot.protobert import ProtoBert
from torch.distributions import Normal, kl_divergence

from spacy_fewner.errors import InputError
from spacy_fewner.model.decoding import ScoredSpan

from .support import encoded


def started(method, vectors, lengths, mentions, **settings):
    """A head whose support has these mentions: (start, end, label's index)."""
    head = method([len(vectors[0])], ["A", "B"], 12, **settings)
    table = torch.tensor(mentions)
    head.start(encoded(vectors, lengths)._replace(spans=table[:, :2]), table[:, 2])
    return head


def test_protobert_measures_to_class_means():
    support, classes = torch.tensor([[0.0, 0], [2, 0], [1, 3]]), torch.tensor([0, 0, 1])
    head = ProtoBert([2], ["A", "B"], 12)
    [logits] = head.compare(torch.tensor([[1.0, 1]]), support, classes).tolist()
    assert logits[:2] == [-1, -4]
    assert logits[2] < -1000


def test_nnshot_measures_to_the_nearest_unit_vector_of_each_class():
    support = torch.tensor([[3.0, 4], [0, 2], [-1, 0]])
    head = NnShot([2], ["A"], 12)
    logits = head.compare(torch.tensor([[5.0, 0]]), support, torch.tensor([1, 0, 1]))
    assert logits[0].tolist() == pytest.approx([-10 * 2, -10 * 0.8])


def test_an_episode_avoids_the_querys_own_text_unless_a_label_is_only_there():
    head = started(ProtoBert, torch.eye(4), [2, 2], [(0, 1, 0), (1, 2, 1), (2, 3, 0)])
    rows = head.episode(encoded(torch.eye(4)[:2]))
    shown = zip(head.spans[rows].tolist(), head.classes[rows].tolist(), strict=True)
    assert sorted(shown) == [([1, 2], 2), ([2, 3], 1), ([2, 4], 0), ([3, 4], 0)]


def test_source_weights_carry_over_to_other_labels_but_not_other_methods(tmp_path):
    path, support = tmp_path / "source.safetensors", (torch.eye(2), [2], [(0, 1, 0)])
    trained = ProtoBert([2], ["X"], 12)
    trained.save_source(path)
    head = started(ProtoBert, *support, source=str(path))
    assert head.embedder.first.weight.equal(trained.embedder.first.weight)
    with pytest.raises(InputError, match="another method or encoder"):
        started(esd.Esd, *support, source=str(path))


def test_containers_distance_is_the_mean_of_both_divergences():
    torch.manual_seed(0)
    means, variances = torch.randn(5, 3), torch.rand(5, 3) + 0.1
    a = Normal(means[:2, None], variances[:2, None].sqrt())
    b = Normal(means[2:], variances[2:].sqrt())
    expected = (kl_divergence(a, b) + kl_divergence(b, a)).sum(2) / 2
    found = container.divergences(means[:2], variances[:2], means[2:], variances[2:])
    torch.testing.assert_close(found, expected)


def test_containers_loss_compares_the_mean_of_fellows_with_the_sum_of_all():
    distances = -torch.tensor([[0.5, 0.3, 0.8], [1, 1, 1]]).log()
    fellows = torch.tensor([[True, True, False], [False] * 3])
    loss = container.contrastive_loss(distances, fellows)
    assert loss.item() == pytest.approx(-math.log(0.4 / 1.6))


def test_esd_builds_prototypes_for_each_span():
    torch.manual_seed(0)
    query, support = torch.randn(3, 4), torch.randn(8, 4)
    members = [[0, 1], [-1, -1], [2, 3], [4, -1], [5, 6]]

    def attend(span, vectors):
        return (vectors @ span).softmax(0) @ vectors

    logits = esd.attentive_logits(query, support, torch.tensor(members))
    for span, own in zip(query, logits, strict=True):
        a, b, *labels = (
            attend(span, support[x]) for x in ([0, 1], [2, 3], [4], [5, 6])
        )
        prototypes = torch.stack([attend(span, torch.stack([a, b])), *labels])
        torch.testing.assert_close(own, -(prototypes - span).square().sum(1))


def test_esd_has_three_kinds_of_outside():
    head = started(esd.Esd, torch.eye(3), [3], [(0, 2, 1)])
    kinds = head.kinds(torch.arange(len(head.spans))).tolist()
    assert dict(zip(map(tuple, head.spans.tolist()), kinds, strict=True)) == {
        **{(2, 3): 0, (0, 3): 1, (1, 3): 1},
        **{(0, 1): 2, (1, 2): 2, (0, 2): 4},
    }


def test_beam_soft_nms_finds_what_brute_force_does_and_greed_does_not():
    scores = {(0, 4): 0.9, (0, 1): 0.8, (1, 3): 0.7, (2, 4): 0.5, (6, 7): 0.4}
    spans = [ScoredSpan(*bounds, "A", score) for bounds, score in scores.items()]

    def total(order):
        decayed = [
            a.score * 0.4 ** sum(a.start < b.end and b.start < a.end for b in order[:i])
            for i, a in enumerate(order)
        ]
        return sum(decayed) if min(decayed) >= 0.35 else 0

    best = max((x for n in range(1, 6) for x in permutations(spans, n)), key=total)
    kept = esd.Esd([2], ["A"], 12, decay=0.4, least=0.35).decode(spans)
    assert sorted(kept) == sorted(best)
    assert spans[0] not in kept


def test_rotation_leaves_only_the_distance_in_a_dot_product():
    turned = spanproto.rotate(torch.tensor([[1.0, 0]] * 6))
    products = [(turned[a] @ turned[b]).item() for a, b in ((0, 2), (3, 5), (1, 2))]
    assert products == pytest.approx([math.cos(2), math.cos(2), math.cos(1)], abs=1e-6)


def test_spanprotos_losses():
    scores, is_entity = torch.tensor([2.0, 3, 4]).log(), torch.tensor([0, 0, 1]).bool()
    loss = spanproto.pointer_loss(scores, is_entity)
    assert loss.item() == pytest.approx(math.log(6) + math.log(1.25))
    assert spanproto.margin_loss(torch.tensor([[1.0, 7], [4, 5]]), 6).item() == 4


def test_spanproto_rejects_a_proposal_that_is_far_from_every_prototype():
    head = started(spanproto.SpanProto, torch.eye(3), [3], [(0, 1, 0), (1, 2, 1)])
    head.pointer_scores = lambda *_: torch.tensor([9.0, 9, -9])
    found = head.find(encoded(torch.eye(3)[[1, 2, 0]], [1, 1, 1]), torch.zeros(2))
    assert (found.rows.tolist(), found.labels.tolist()) == ([0], [1])
