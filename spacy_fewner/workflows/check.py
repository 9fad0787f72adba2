"""Say what training would make of the data, without training."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from typing import Any

from ..components.raw_text import MAX_RAW_WORDS, sample_raw_text
from ..errors import InputError
from ..formats.dictionary import read_dictionary, read_exclusions
from ..formats.edges import trimmed
from ..formats.labels import LabelSpellings
from ..formats.notes import Notes
from ..formats.reading import read_labelled
from ..formats.source import ORDINARY, Layout
from ..lexicon.diagnosis import likely_cause
from ..lexicon.folding import Folding
from ..lexicon.matching import Lexicon
from ..lexicon.untagged import untagged_strings
from ..nesting import depths, inner_mentions
from ..records import Record, merge_passes
from ..supervision.alignment import align, choose_max_width
from ..words import split_into_words, word_offsets

# Carefully marked corpora stay below this share. docs/review.md has the figures.
_PARTIAL_SHARE = 0.1


def check(
    *,
    examples: Path | None = None,
    dictionary: Path | None = None,
    texts: Path | None = None,
    exclude: Path | None = None,
    spans_key: str = "sc",
    partial: bool = False,
    layout: Layout = ORDINARY,
) -> dict[str, Any]:
    """The findings that docs/review.md describes. Its "faults" would stop training."""
    if not (examples or dictionary or texts):
        raise InputError("Give --examples, --dictionary or --texts, as for training.")
    notes, spellings = Notes(), LabelSpellings(strict=False)
    findings: dict[str, Any] = {}
    faults, records, raw = [], [], []
    if examples:
        records = merge_passes(
            read_labelled(
                examples,
                spans_key=spans_key,
                partial=partial,
                layout=layout,
                notes=notes,
                spellings=spellings,
            )
        )
        findings["examples"] = _check_examples(records)
        if not findings["examples"]["reachable"]:
            faults.append(f"{examples}: no span can be used. Mark at least one entity.")
    if texts:
        raw = sample_raw_text(texts, MAX_RAW_WORDS, layout)
        findings["texts"] = {"words": sum(len(split_into_words(r.text)) for r in raw)}
    if dictionary:
        lexicon = Lexicon(
            read_dictionary(
                dictionary, layout=layout, notes=notes, spellings=spellings
            ),
            Folding(),
            exclude=read_exclusions(exclude) if exclude else (),
        )
        searched = list(dict.fromkeys(record.text for record in raw + records))
        findings["dictionary"] = _check_dictionary(lexicon, searched)
        if raw and not findings["dictionary"]["frequent"]:
            cause = likely_cause(lexicon, searched)
            faults.append(f"{dictionary}: no term occurs in the texts. {cause}")
    return findings | {"notes": notes, "faults": spellings.clashes + faults}


def _check_examples(records: Sequence[Record]) -> dict[str, Any]:
    lengths: defaultdict[str, list[int]] = defaultdict(list)
    inner: Counter[str] = Counter()
    alignments, words, depth = [], 0, 0
    for record in records:
        spans = {trimmed(span, record.text) for span in record.spans}
        offsets = word_offsets(record.text)
        alignments.append(align(replace(record, spans=tuple(spans)), offsets))
        words += len(offsets)
        depth = max(depth, 1 + max(depths(spans).values(), default=-1))
        inner.update(span.label for span in inner_mentions(spans))
        for span in spans:
            surface = record.text[span.start : span.end]
            lengths[span.label].append(len(split_into_words(surface)))
    total = sum(alignment.total for alignment in alignments)
    untagged = untagged_strings(records)
    # A common word that is marked once by mistake must not outweigh the rest.
    omitted = sum(min(x.unmarked, 2 * x.marked) for x in untagged)
    return {
        "texts": len(records),
        "partly_marked": sum(record.complete is not True for record in records),
        "words": words,
        "spans": total,
        "rejected": sum(len(record.rejected) for record in records),
        "reachable": sum(alignment.reachable for alignment in alignments),
        "depth": depth,
        "max_width": choose_max_width([alignment.targets for alignment in alignments]),
        "labels": {
            label: {
                "spans": len(own),
                "inner": inner[label],
                "median_words": median_low(own),
                "max_words": max(own),
            }
            for label, own in sorted(lengths.items())
        },
        "unusable": [problem for x in alignments for problem in x.problems],
        "untagged": [string._asdict() for string in untagged],
        "untagged_share": round(omitted / max(total + omitted, 1), 4),
        "seems_partial": omitted > _PARTIAL_SHARE * (total + omitted),
    }


def _check_dictionary(lexicon: Lexicon, texts: Sequence[str]) -> dict[str, Any]:
    terms, labels = lexicon.dictionary.terms, lexicon.dictionary.labels
    lexicon.learn_casing(texts)
    # A term that is listed twice is found twice in each place.
    matches = Counter(
        key
        for text in texts
        for _, key in dict.fromkeys(
            (match[:2], (terms[match.entry], labels[match.entry]))
            for match in lexicon.find(text)
        )
    )
    entries = dict.fromkeys(zip(terms, labels, strict=True))
    counts = {
        label: {"terms": 0, "seen": 0, "matches": 0} for label in sorted({*labels})
    }
    for entry in entries:
        own = counts[entry[1]]
        own["terms"] += 1
        own["seen"] += entry in matches
        own["matches"] += matches[entry]
    return {
        "labels": counts,
        "frequent": [
            {"term": term, "label": label, "matches": count}
            for (term, label), count in matches.most_common()
        ],
        "unseen": [entry[0] for entry in entries if texts and entry not in matches],
    }
