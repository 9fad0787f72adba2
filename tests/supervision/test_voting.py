from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.supervision.matched import Known, MatchedCorpus
from spacy_fewner.supervision.nestings import ruled_out_nestings
from spacy_fewner.supervision.targets import Labelled, SpanTargets
from spacy_fewner.supervision.voting.held_out import judge
from spacy_fewner.supervision.voting.segmentation import best_segments
from spacy_fewner.supervision.voting.targets import voted_targets
from spacy_fewner.supervision.voting.voter import Votes

SCORES = st.integers(-5, 5)


@given(st.lists(st.tuples(SCORES, SCORES, SCORES), min_size=1, max_size=6))
def test_segmentation_equals_trying_every_one(rows):
    gains, opening, closing = zip(*rows, strict=True)

    def total(segments):
        return sum(sum(gains[a:b]) + opening[a] + closing[b - 1] for a, b in segments)

    def segments(tags):
        tags = "".join(tags)
        return [
            (start, len(tags) - len(tags[start + 1 :].lstrip("I")))
            for start, tag in enumerate(tags)
            if tag == "B"
        ]

    every = map(segments, product("BIO", repeat=len(rows)))
    best = max(total(own) for own in every if all(b - a <= 3 for a, b in own))
    assert total(best_segments(gains, opening, closing, [3] * len(rows))) == best


def test_a_match_grows_but_is_never_cut_or_lost():
    words = [["to", "Jehan", "de", "Poissy"], ["de"] * 3 + ["x"] * 11]
    person, place = frozenset(["PERS"]), frozenset(["LOC"])
    known = [[Known(1, 2, "jehan", person), Known(3, 4, "poissy", place)]]
    corpus = MatchedCorpus(words, [*known, [Known(3, 14, "long", place)]])
    inside = torch.tensor([-9, 5, 5, 5] + [-9.0] * 14)
    first = torch.tensor([0, 5, -5, -5] + [5.0] * 14)
    last = torch.tensor([0, -5, -5, 5] + [5.0] * 14)
    labels = torch.tensor([[0.0, 3.0]] * 18)
    targets = voted_targets(corpus, Votes(inside, first, last, labels), 0, nested=True)
    assert targets[0].positive == [Labelled(1, 4, "PERS"), Labelled(3, 4, "LOC")]
    assert targets[1].positive == [Labelled(3, 14, "LOC")]


@pytest.mark.parametrize(("alone", "is_taught"), [(0, False), (2, True)])
def test_an_unlinked_inner_match_must_mostly_stand_alone(alone, is_taught):
    saint = Known(1, 2, "martin", frozenset(["PERS"]))
    church = Known(0, 2, "saint martin", frozenset(["LOC"]))
    words = [["Saint", "Martin"]] + [["to", "Martin"]] * alone
    corpus = MatchedCorpus(words, [[church, saint]] + [[saint]] * alone)
    no = torch.full([len(corpus.words)], -9.0)
    votes = Votes(no, no, no, torch.zeros(len(no), 2))
    targets = voted_targets(corpus, votes, 0, nested=True)
    assert (Labelled(1, 2, "PERS") in targets[0].positive) == is_taught


def test_held_out_terms_reveal_the_coverage_and_a_threshold():
    torch.manual_seed(0)
    scores = torch.cat([torch.randn(4000) + 3, torch.randn(36000) - 4])
    words = torch.arange(40000)
    held_out = [(words < 1000) & (words % 4 == fold) for fold in range(4)]
    judgement = judge(scores.expand(4, -1), torch.stack(held_out), torch.ones(40000))
    assert judgement.coverage == pytest.approx(0.25, abs=0.03)
    assert -2 < judgement.threshold < 1.5


def test_guesses_fill_in_only_what_is_not_marked():
    marked = SpanTargets(
        [Labelled(0, 3, "A")], [Labelled(5, 6, "A")], complete=frozenset("B")
    )
    guesses = [(0, 3, "C"), (2, 4, "A"), (1, 2, "A"), (5, 6, "A"), (7, 8, "B")]
    filled = marked.filled_in(SpanTargets([Labelled(*guess) for guess in guesses]))
    assert filled.positive == [Labelled(0, 3, "A"), Labelled(1, 2, "A")]
    assert filled.complete is True


def test_a_nesting_is_ruled_out_only_on_much_fully_marked_text():
    spans = [Labelled(0, 3, "A"), Labelled(2, 3, "B")]
    expected = {("A", "A"), ("B", "A"), ("B", "B")}
    assert ruled_out_nestings([SpanTargets(spans)] * 100, "AB") == expected
    for little in [SpanTargets(spans)] * 99, [SpanTargets(spans, complete=False)] * 100:
        assert ruled_out_nestings(little, "AB") == {("A", "A"), ("B", "B")}


def test_a_label_lies_within_itself_only_if_an_example_shows_it():
    spans = [Labelled(0, 3, "A"), Labelled(2, 3, "A")]
    assert ruled_out_nestings([SpanTargets(spans)], "AB") == {("B", "B")}
