from hypothesis import given
from hypothesis import strategies as st

from spacy_fewner.model import passages
from spacy_fewner.model.passages import Text, group_passages
from spacy_fewner.model.windows import batch_by_length, tile


@given(st.lists(st.integers(1, 6), max_size=80), st.integers(0, 5), st.integers(6, 20))
def test_cores_hold_every_item_once_within_the_size(costs, context, room):
    size = room + 2 * context
    windows = list(tile(costs, size=size, context=context))
    cores = [i for w in windows for i in range(w.core_start, w.core_end)]
    assert cores == list(range(len(costs)))
    for w in windows:
        assert w.start <= w.core_start < w.core_end <= w.end
        assert sum(costs[w.start : w.end]) <= size


@given(st.lists(st.integers(1, 300), max_size=50), st.sampled_from([0, 64]))
def test_batches_hold_every_sequence_within_the_budget(lengths, padding):
    batches = list(batch_by_length(lengths, budget=256, padding=padding))
    assert sorted(i for batch in batches for i in batch) == list(range(len(lengths)))
    for batch in batches:
        padded = len(batch) * max(lengths[i] for i in batch)
        assert len(batch) == 1 or padded <= 256
        assert padded - sum(lengths[i] for i in batch) <= padding


def test_every_candidate_is_offered_once_across_seams(monkeypatch):
    monkeypatch.setattr(passages, "_PASSAGE_WORDS", 7)
    texts = [Text([f"{t}.{i}" for i in range(n)]) for t, n in enumerate([40, 0, 3])]
    offered = []
    for group in group_passages(texts, max_width=4, budget=20):
        words = [word for passage in group.passages for word in passage.words]
        rows = group.place([passage.candidates for passage in group.passages])
        offered += [words[start:end] for start, end in rows]
    assert sorted(offered) == sorted(
        text.words[start : start + width]
        for text in texts
        for width in range(1, 5)
        for start in range(len(text.words) - width + 1)
    )
