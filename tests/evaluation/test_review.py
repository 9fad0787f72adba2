from dataclasses import replace

from hypothesis import given

from spacy_fewner.evaluation.mistakes import mistakes_in
from spacy_fewner.evaluation.questions import Disagreements
from spacy_fewner.evaluation.selection import most_informative
from spacy_fewner.records import Record

from ..support import MENTIONS, marked


def scored(markup, score=0.9):
    record = marked(markup)
    return replace(record, spans=tuple(replace(s, score=score) for s in record.spans))


def test_doubt_and_novelty_come_first():
    pool = [
        scored("Nothing happened"),
        scored("[Lyon|LOC] fell", 0.99),
        scored("[Metz|LOC] fell", 0.5),
        scored("[Metz|LOC] rose", 0.5),
        scored("[Caen|LOC] rose", 0.4),
    ]
    assert list(most_informative(pool, [])) == [2, 4, 3, 1, 0]
    assert next(most_informative(pool, [marked("[Metz|LOC]")])) == 4
    assert (
        next(most_informative(pool, [], lambda record: "fell" not in record.text)) == 3
    )


def test_new_names_and_disputed_terms():
    disagreements = Disagreements(lambda span: span.score > 0.3)
    for found, matched in [
        ("[Ana Lee|PERS] saw a Rose", "[Ana|PERS] Lee saw a [Rose|PERS]"),
        ("A Rose in [Metz|LOC]", "A [Rose|PERS] in Metz"),
        ("[METZ|LOC] or [Caen|LOC]", "METZ or [Caen|LOC]"),
        ("[Caen|LOC] , [Caen|LOC] or Caen", "[Caen|LOC] , [Caen|LOC] or [Caen|LOC]"),
    ]:
        disagreements.add(scored(found), marked(matched).spans)
    disagreements.add(scored("[Lyon|LOC]", 0.1), [])

    def ask(reason, settled=()):
        questions = disagreements.questions(reason, settled, lambda _: True)
        return [(x.term, x.label, x.mentions) for x in questions]

    assert ask("new") == [("Metz", "LOC", 2), ("Ana Lee", "PERS", 1)]
    assert ask("new", [marked("[metz|LOC]")]) == [("Ana Lee", "PERS", 1)]
    assert ask("disputed") == [("Rose", "PERS", 2)]


def test_each_kind_of_mistake():
    gold = marked("[a|X] [b c|X] [d|X] e [f|X]")
    predicted = marked("[a|Y] [b|X] c d [e|X] [f|X]").spans
    found = {
        (kind, *(span and gold.text[span.start : span.end] for span in sides))
        for kind, *sides in mistakes_in(gold, predicted)
    }
    assert found == {
        ("Wrong label", "a", "a"),
        ("Wrong edges", "b c", "b"),
        ("Missed", "d", None),
        ("Spurious", None, "e"),
    }


@given(MENTIONS, MENTIONS)
def test_every_wrong_span_is_in_one_mistake(gold, predicted):
    mistakes = list(mistakes_in(Record("a" * 20, tuple(gold)), predicted))
    assert sorted(x.gold for x in mistakes if x.gold) == sorted(gold - predicted)
    assert sorted(x.predicted for x in mistakes if x.predicted) == sorted(
        predicted - gold
    )
    for _, a, b in mistakes:
        assert not (a and b) or max(a.start, b.start) < min(a.end, b.end)
