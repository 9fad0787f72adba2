import random
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.records import Mention, Record
from spacy_fewner.supervision.shots import draw_shots
from spacy_fewner.supervision.source.batches import SourceCorpus, plan_episodes
from spacy_fewner.supervision.starting import informativeness, spell_out
from spacy_fewner.supervision.targets import Labelled, SpanTargets


@given(st.lists(st.text("ABC", max_size=4), max_size=12), st.integers(1, 3))
def test_a_support_set_has_enough_of_each_label_and_no_spare_text(texts, shots):
    records = [
        Record(text, tuple(Mention(i, i + 1, x) for i, x in enumerate(text)))
        for text in texts
    ]
    chosen = [texts[index] for index in draw_shots(records, shots, seed=0)]
    needed = Counter({x: min(n, shots) for x, n in Counter("".join(texts)).items()})
    have = Counter("".join(chosen))
    assert have >= needed
    assert not any(have - Counter(text) >= needed for text in chosen)


def test_an_episode_has_n_labels_with_k_to_2k_mentions_and_a_query_apart():
    draw = random.Random(0)
    texts = [draw.choices("ABCDE", k=draw.randint(1, 2)) for _ in range(200)]
    targets = [
        SpanTargets([Labelled(i, i + 1, x) for i, x in enumerate(own)]) for own in texts
    ]
    steps = plan_episodes([SourceCorpus(texts, targets)], 200, draw, ways=3, shots=2)
    assert len(steps) > 5
    for step in steps:
        support, query = (
            Counter(x for i in part for x in texts[i])
            for part in (step.support, step.query)
        )
        assert len(support) == 3
        assert support.keys() == query.keys()
        assert {*support.values(), *query.values()} <= {2, 3, 4}
        assert not {*step.support} & {*step.query}


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("DNA_domain", "dna domain"),
        ("HumanSettlement", "human settlement"),
        ("LOCderiv", "loc deriv"),
        ("人名", "人名"),
        ("?", "?"),
    ],
)
def test_a_label_is_read_as_words(label, words):
    assert spell_out(label) == words.split()


def test_names_count_only_if_they_pick_out_their_own_labels():
    assert informativeness(torch.eye(3)) == 1
    # Each prototype likes the same names best, whichever is its own.
    assert informativeness(torch.tensor([[0.1, 0.2, 0.3]] * 3)) == 0
