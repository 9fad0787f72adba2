from spacy_fewner.model.decoding import ScoredSpan
from spacy_fewner.supervision.pseudo.in_place import in_place_targets
from spacy_fewner.supervision.pseudo.selection import Opinion, fill_quotas
from spacy_fewner.supervision.targets import Labelled, SpanTargets


def spans(label, *starts, score=0.9):
    return [ScoredSpan(start, start + 1, label, score) for start in starts]


def opinion(believed, doubtful=(), unsure=()):
    shares = {span: 0.3 if span in unsure else 0.9 for span in (*believed, *doubtful)}
    return Opinion(believed, list(doubtful), shares)


def test_labels_are_balanced_and_doubt_is_never_taught():
    unsure = spans("A", 4)
    believed = spans("A", 0, 1, 2) + spans("B", 3) + unsure
    [targets] = in_place_targets([opinion(believed, spans("B", 5), unsure)], [None])
    assert [span.weight for span in targets.positive] == [2 / 3, 2 / 3, 2 / 3, 2, 0]
    assert targets.unknown == [(5, 6)]


def test_pseudo_labels_add_to_a_dictionary_s_guesses_and_never_overrule_them():
    earlier = SpanTargets([Labelled(0, 1, "B")])
    [targets] = in_place_targets([opinion(spans("A", 0, 1))], [earlier])
    assert targets.positive == [Labelled(0, 1, "B"), Labelled(1, 2, "A")]
    assert targets.complete is True


def test_only_a_label_that_the_examples_show_often_gets_its_doubtful_spans():
    support = [SpanTargets([Labelled(0, 1, "A")] * 5 + [Labelled(0, 1, "B")])]
    likely = spans("A", 1, 2, score=0.4)
    own = opinion(
        spans("A", 0) + spans("B", 7),
        spans("A", 3, score=0.2) + likely + spans("B", 8, score=0.45),
    )
    # The quotas are 0.7 * (5 - 0.8) and 0.7 * (1 - 0.8).
    fill_quotas([own], support, 1)
    assert [span.start for span in own.believed] == [0, 7, 1, 2]
