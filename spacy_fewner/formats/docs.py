"""Records as spaCy Docs, and Docs as records."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import cast

from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..errors import InputError
from ..records import Mention, Record
from ..words import word_offsets
from .jsonl import parse_completeness

_ORIGIN = "spacy_fewner.origin"


def doc_from_offsets(
    vocab: Vocab, text: str, offsets: Sequence[tuple[int, int]]
) -> Doc:
    """Make a token of each range, and keep the white space between as spaCy does."""
    tokens: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in (*offsets, (len(text), len(text))):
        gap = text[position:start]
        if tokens and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for token in filter(None, (gap, text[start:end])):
            tokens.append(token)
            spaces.append(False)
        position = end
    return Doc(vocab, words=tokens, spaces=spaces)


def record_to_doc(record: Record, vocab: Vocab, spans_key: str) -> Doc:
    """Make a reference Doc, whose tokens are cut so that no span is lost."""
    text = record.text
    spans = [trimmed(span, text) for span in record.spans]
    rejected = {trimmed(span, text) for span in record.rejected}.difference(spans)
    cuts = {edge for span in (*spans, *rejected) for edge in (span.start, span.end)}
    cuts.update(edge for word in word_offsets(text) for edge in word)
    offsets = [(a, b) for a, b in pairwise(sorted(cuts)) if not text[a].isspace()]
    doc = doc_from_offsets(vocab, text, offsets)
    complete = record.complete
    attrs = {"complete": complete if isinstance(complete, bool) else sorted(complete)}
    doc.spans[spans_key] = SpanGroup(doc, spans=_spans(doc, spans), attrs=attrs)
    doc.spans[f"{spans_key}_rejected"] = _spans(doc, sorted(rejected))
    doc.user_data[_ORIGIN] = record.origin
    return doc


def doc_to_record(
    doc: Doc, spans_key: str, *, origin: str = "", use_ents: bool = False
) -> Record:
    """Read a Doc's annotation from a span group or, with `use_ents`, `doc.ents`."""
    text = doc.text
    origin = origin or doc.user_data.get(_ORIGIN) or f"The text {text[:40]!r}"
    if use_ents:
        is_complete = doc.has_annotation("ENT_IOB", require_complete=True)
        return Record(text, mentions_of(doc.ents), (), is_complete, origin)
    if spans_key not in doc.spans:
        raise InputError(
            f"{origin}: no span group '{spans_key}'. It has the groups "
            f"{sorted(doc.spans)} and {len(doc.ents)} spans in doc.ents. Name the "
            "right group with --spans-key (spans_key in a config), and give it to "
            "every Doc, empty where there is no entity."
        )
    group = doc.spans[spans_key]
    if not all(span.label_ for span in group):
        raise InputError(f"{origin}: a span in '{spans_key}' has no label. Give one.")
    rejected = mentions_of(doc.spans.get(f"{spans_key}_rejected", ()))
    complete = parse_completeness(group.attrs.get("complete", True), origin)
    return Record(text, mentions_of(group), rejected, complete, origin)


def predictions_of(doc: Doc, spans_key: str) -> tuple[Mention, ...]:
    """The spans of a group that has scores."""
    group = doc.spans[spans_key]
    return tuple(
        Mention(span.start_char, span.end_char, span.label_, float(score))
        for span, score in zip(group, group.attrs["scores"], strict=True)
    )


def mentions_of(spans: Iterable[Span]) -> tuple[Mention, ...]:
    return tuple(Mention(s.start_char, s.end_char, s.label_) for s in spans)


def trimmed(span: Mention, text: str) -> Mention:
    """The span without the white space that a hasty selection takes in."""
    surface = text[span.start : span.end]
    start = span.end - len(surface.lstrip())
    return Mention(start, start + len(surface.strip()), span.label)


def _spans(doc: Doc, mentions: Iterable[Mention]) -> list[Span]:
    return [cast(Span, doc.char_span(m.start, m.end, m.label)) for m in mentions]
