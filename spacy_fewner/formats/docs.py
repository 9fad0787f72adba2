"""Records as spaCy Docs, and Docs as records."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..errors import InputError
from ..records import Mention, Record
from .edges import token_offsets, trimmed
from .json_records import parse_completeness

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
    doc = doc_from_offsets(vocab, text, token_offsets(text, [*spans, *rejected]))
    complete = record.complete
    attrs: dict[str, Any] = {
        "complete": complete if isinstance(complete, bool) else sorted(complete)
    }
    if spans and all(span.score is not None for span in spans):
        attrs["scores"] = [span.score for span in spans]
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
    has_scores = len(group.attrs.get("scores", ())) == len(group) > 0
    spans = predictions_of(doc, spans_key) if has_scores else mentions_of(group)
    return Record(text, spans, rejected, complete, origin)


def predictions_of(doc: Doc, spans_key: str) -> tuple[Mention, ...]:
    """The spans of a group that has scores."""
    group = doc.spans[spans_key]
    return tuple(
        Mention(span.start_char, span.end_char, span.label_, float(score), span.kb_id_)
        for span, score in zip(group, group.attrs["scores"], strict=True)
    )


def mentions_of(spans: Iterable[Span]) -> tuple[Mention, ...]:
    return tuple(
        Mention(s.start_char, s.end_char, s.label_, None, s.kb_id_) for s in spans
    )


def _spans(doc: Doc, mentions: Iterable[Mention]) -> list[Span]:
    return [
        cast(Span, doc.char_span(m.start, m.end, m.label, m.identifier))
        for m in mentions
    ]
