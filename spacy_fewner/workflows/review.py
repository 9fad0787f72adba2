"""Export what is most worth a person's time, in files that training reads back."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from spacy.language import Language

from ..components.matcher import DictionaryMatcher
from ..errors import InputError
from ..evaluation.questions import Disagreements
from ..evaluation.selection import LOWEST_SCORE, most_informative
from ..formats.dictionary import read_dictionary
from ..formats.files import new_folder
from ..formats.reading import read_labelled, read_texts
from ..formats.source import ORDINARY, Layout
from ..formats.verdicts import DISPUTED, NEW, write_questions
from ..formats.writing import write_records
from ..lexicon.folding import Folding
from ..lexicon.matching import Lexicon
from ..nesting import crossing_pair
from ..records import Mention, Record
from ..supervision.splitting import split_record
from .pipelines import load_pipeline
from .predicting import annotated

NAMES_FILE = "names.xlsx"
SENTENCE_FILES = {
    "typed": "sentences.txt",
    "label-studio": "sentences.json",
    "brat": "sentences",
    "jsonl": "sentences.jsonl",
}

SENTENCE_WORDS = 50


def review(
    model: str,
    texts: Path,
    output: Path,
    *,
    examples: Path | None = None,
    dictionary: Path | None = None,
    sentences: int = 50,
    names: int = 100,
    to: str = "typed",
    layout: Layout = ORDINARY,
    gpu_id: int = -1,
) -> tuple[int, int]:
    """Write the folder `output`, and return how many sentences and names it has."""
    if to not in SENTENCE_FILES:
        raise InputError(f"--to is {to!r}. Give one of {', '.join(SENTENCE_FILES)}.")
    nlp, classifier = load_pipeline(model, gpu_id)
    settled = (
        list(read_labelled(examples, spans_key=classifier.key)) if examples else []
    )
    lexicon = (
        Lexicon(read_dictionary(dictionary), Folding()) if dictionary else _own(nlp)
    )
    labels = set(classifier.labels)
    if lexicon and labels.isdisjoint(lexicon.dictionary.labels):
        raise InputError(
            f"The dictionary has none of the model's labels {sorted(labels)}, "
            "so every term would be in dispute. Spell its labels as the model does."
        )
    threshold, thresholds = classifier.threshold, classifier.label_thresholds
    classifier.threshold, classifier.label_thresholds = min(LOWEST_SCORE, threshold), {}

    def is_found(span: Mention) -> bool:
        return (span.score or 0) >= thresholds.get(span.label, threshold)

    with new_folder(output) as folder:
        records = read_texts(texts, layout=layout)
        pool = list(_sentences(annotated(nlp, classifier.key, records)))
        if not pool:
            raise InputError(f"{texts}: there is no text in it. Give the raw texts.")
        ranked = most_informative(pool, settled, _not_among(settled))
        chosen = [_proposed(pool[i], is_found) for i in islice(ranked, sentences)]
        if dictionary and lexicon:
            lexicon.learn_casing([record.text for record in pool])
        disagreements = Disagreements(is_found)
        for record in pool:
            matches = _matches(lexicon, record) if lexicon else []
            disagreements.add(record, (x for x in matches if x.label in labels))
        # A verdict must not be able to contradict a corrected sentence.
        is_open = _not_among([*settled, *chosen])
        disputed = [*islice(disagreements.questions(DISPUTED, settled, is_open), names)]
        new = [*islice(disagreements.questions(NEW, settled, is_open), names)]
        disputed = disputed[: max((names + 1) // 2, names - len(new))]
        questions = disputed + new[: names - len(disputed)]
        if chosen:
            write_records(folder / SENTENCE_FILES[to], chosen, to, predicted=True)
        if questions:
            write_questions(folder / NAMES_FILE, questions)
    return len(chosen), len(questions)


def _own(nlp: Language) -> Lexicon | None:
    matchers = (x for _, x in nlp.pipeline if isinstance(x, DictionaryMatcher))
    return next((matcher.lexicon for matcher in matchers), None)


def _sentences(records: Iterable[Record]) -> Iterator[Record]:
    """Each distinct sentence, on one line."""
    seen = {""}
    for record in records:
        for excerpt in split_record(record, max_words=SENTENCE_WORDS):
            text = re.sub(r"\s", " ", excerpt.text.strip())
            shift = len(excerpt.text) - len(excerpt.text.lstrip())
            if _squeezed(text) not in seen:
                seen.add(_squeezed(text))
                spans = [s.moved(s.start - shift, s.end - shift) for s in excerpt.spans]
                fields = {"source": record.title} if record.title else {}
                yield Record(text, tuple(spans), origin=record.origin, fields=fields)


def _not_among(records: Iterable[Record]) -> Callable[[Record], bool]:
    """A test of whether a sentence is new, however these were cut and spaced."""
    texts = "\n".join(_squeezed(record.text) for record in records)
    return lambda record: _squeezed(record.text) not in texts


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _proposed(record: Record, is_found: Callable[[Mention], bool]) -> Record:
    spans = list(filter(is_found, record.spans))
    # Labels that were added later have spans of their own, which may cross the others.
    while pair := crossing_pair(spans):
        spans.remove(min(pair, key=lambda span: span.score or 0))
    return replace(record, spans=tuple(spans))


def _matches(lexicon: Lexicon, record: Record) -> list[Mention]:
    labels = lexicon.dictionary.labels
    return [Mention(m.start, m.end, labels[m.entry]) for m in lexicon.find(record.text)]
