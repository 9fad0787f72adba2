"""CoNLL and its kin: a token on each line, with one or more columns of tags."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryFile

from ..errors import InputError
from ..records import Mention, Record, quote
from .conll_columns import Columns, choose_columns, tag_columns
from .edges import token_offsets
from .files import write_text
from .lines import SURROGATE, check_line, unchecked_lines
from .source import Source
from .tags import OUTSIDE, TAG, decode_tags, encode_tags

MAX_SENTENCE_TOKENS = 500_000
MAX_ROW_CHARACTERS = 10_000

_SAMPLE_LINES = 20_000
_NO_SPACE = re.compile(r"\b(NoSpaceAfter|SpaceAfter=No)\b")
_TEXT = re.compile(r"# ?text(_json)? = (.*)")
_DOCUMENT = re.compile(r"#(?: ?(?:\w+:)?(?:document_id|newdoc id) = |\t)([^\t]+)")
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form", "id"}
_QUOTED = re.compile('".*"')
_NO_LINK = {"_", "-", "NIL"}


@dataclass
class _Sentence:
    origin: str = ""
    text: str | None = None
    document: str = ""
    rows: list[list[str]] = field(default_factory=list)
    is_spoilt: bool = False

    def __bool__(self) -> bool:
        return bool(self.rows or self.is_spoilt) or self.text is not None


def looks_like_conll(lines: Sequence[str]) -> bool:
    separator = _separator(lines)
    rows = _token_rows(lines, separator)
    # A line of prose may have "B-cell" for its second word.
    return any(
        2 * len(tags) > len(rows) and (separator or (len(rows) > 1 and "O" in tags))
        for i in tag_columns(rows)
        for tags in [[row[i] for row in rows if row[i:] and TAG.fullmatch(row[i])]]
    )


def read_conll(source: Source) -> Iterator[Record]:
    sample = islice(unchecked_lines(source.path), _SAMPLE_LINES)
    lines = [line[:MAX_ROW_CHARACTERS] for _, line in sample]
    separator = _separator(lines)
    rows = _token_rows(lines, separator)
    titles = _rows_above_tags(rows)
    header = titles[-1] if titles and titles[-1][1:] else []
    columns = choose_columns(
        [x for x in rows[len(titles) :] if x != header], header, source
    )
    # Any other row might be a token with a broken tag, and so is reported.
    if _TOKEN_HEADINGS.intersection(map(str.lower, header)):
        titles.pop()
    for sentence in _sentences(source, separator, columns, titles, header):
        with source.one_document():
            if not sentence.is_spoilt:
                yield _record(sentence, columns, source)


def _separator(lines: Sequence[str]) -> str | None:
    return "\t" if any("\t" in line.strip() for line in lines) else None


def _cells(line: str, separator: str | None) -> list[str]:
    cells = [cell.strip() for cell in line.rstrip().split(separator)]
    if '"' not in line:
        return cells
    # A spreadsheet quotes the token that is a quotation mark, or else every cell.
    is_quoted = all(map(_QUOTED.fullmatch, cells))
    return [
        cell[1:-1].replace('""', '"') if is_quoted or cell == '""""' else cell
        for cell in cells
    ]


def _token_rows(lines: Iterable[str], separator: str | None) -> list[list[str]]:
    rows = (_cells(line, separator) for line in lines if line.strip())
    return [
        row
        for row in rows
        if not row[0].startswith("#") or (row[1:] and TAG.fullmatch(row[-1]))
    ]


def _has_tags(row: Sequence[str], tags: Sequence[int]) -> bool:
    return all(
        i < len(row) and (row[i] in OUTSIDE or TAG.fullmatch(row[i])) for i in tags
    )


def _rows_above_tags(rows: list[list[str]]) -> list[list[str]]:
    """The titles and the header."""
    tagged = tag_columns(rows)[:1]
    above = list(takewhile(lambda row: not _has_tags(row, tagged), rows))
    cells = {row[i] for i in tagged for row in rows if row[i:]}
    if any(map(TAG.fullmatch, cells - OUTSIDE)):
        return above
    # With bare labels, as in "Paris LOC", any row of the usual width may be a token.
    return [
        row
        for row in above
        if len(row) != len(rows[-1]) or row[0].lower() in _TOKEN_HEADINGS
    ]


def _sentences(
    source: Source,
    separator: str | None,
    columns: Columns,
    titles: list[list[str]],
    header: list[str],
) -> Iterator[_Sentence]:
    sentence, has_ended = _Sentence(), False
    width = max(columns.token, *columns.tags, columns.links or 0) + 1
    for origin, line in unchecked_lines(source.path):
        row = _cells(line, separator) if line.strip() else []
        is_tagged = bool(columns.tags) and _has_tags(row, columns.tags)
        is_comment = not is_tagged and line.startswith("#")
        is_break = not row or row[0] == "-DOCSTART-" or (row == header and not titles)
        # Sentences that a program split may end in the middle of a name.
        if has_ended and is_tagged:
            has_ended = not any(row[i].startswith("I-") for i in columns.tags)
        if (is_break or has_ended) and sentence:
            yield sentence
            sentence, has_ended = _Sentence(document=sentence.document), False
        if is_break or sentence.is_spoilt:
            continue
        try:
            check_line(origin, line)
            if is_comment:
                _read_comment(line.rstrip("\r\n"), origin, sentence)
            elif (
                len(line) > MAX_ROW_CHARACTERS
                or len(sentence.rows) == MAX_SENTENCE_TOKENS
            ):
                raise InputError(
                    f"{origin}: past the limit of {MAX_SENTENCE_TOKENS:,} rows of "
                    f"{MAX_ROW_CHARACTERS:,} characters in a sentence. Put a token on "
                    "each line, and an empty line after each sentence."
                )
            elif titles and row == titles[0]:
                titles = titles[1:]
                source.notes.add("Lines above the first tag are passed over", origin)
            elif len(row) < width or (columns.has_prefixes and not is_tagged):
                raise _untagged(line, origin, columns)
            elif not row[columns.token]:
                raise InputError(
                    f"{origin}: the row has no token. Add it, or remove the row."
                )
            else:
                sentence.origin = sentence.origin or origin
                sentence.rows.append(row)
                has_ended = len(row) > width and "EndOfSentence" in row[-1]
        except InputError as fault:
            source.hand_over(fault)
            sentence.is_spoilt = True
    if sentence:
        yield sentence


def _untagged(line: str, origin: str, columns: Columns) -> InputError:
    return InputError(
        f"{origin}: {quote(line.strip())} lacks a tag such as B-LOC or O in column "
        f"{' or '.join(str(i + 1) for i in columns.tags)}. Correct it."
    )


def _read_comment(line: str, origin: str, sentence: _Sentence) -> None:
    if document := _DOCUMENT.match(line):
        sentence.document = document[1].strip()
    elif given := _TEXT.fullmatch(line):
        try:
            text = json.loads(given[2]) if given[1] else given[2]
        except (ValueError, RecursionError):
            text = None
        if not isinstance(text, str) or SURROGATE.search(text):
            raise InputError(
                f"{origin}: not a JSON string. Correct or remove the line."
            )
        sentence.origin, sentence.text = origin, text


def _record(sentence: _Sentence, columns: Columns, source: Source) -> Record:
    tokens = [row[columns.token] for row in sentence.rows]
    text = sentence.text
    if text is not None and "".join(text.split()) != "".join("".join(tokens).split()):
        source.notes.add(
            "A '# text' line that differs from its tokens is passed over",
            sentence.origin,
        )
        text = None
    if text is None or any(len(token.split()) > 1 for token in tokens):
        text = "".join(
            token + ("" if _NO_SPACE.search(row[-1]) else " ")
            for token, row in zip(tokens, sentence.rows, strict=True)
        ).rstrip()
    offsets, end = [], 0
    for token in tokens:
        start = text.index(token, end)
        end = start + len(token)
        offsets.append((start, end))
    spans = []
    for column in columns.tags:
        for span in decode_tags([row[column] for row in sentence.rows]):
            row = sentence.rows[span.start]
            if column == columns.coarsened:
                span = replace(span, label=span.label.split(".")[0])
            elif columns.links and row[columns.links] not in _NO_LINK:
                span = replace(span, identifier=row[columns.links])
            spans.append(span.moved(offsets[span.start][0], offsets[span.end - 1][1]))
    return source.record(text, spans, sentence.origin, doc=sentence.document)


def write_conll(path: Path, records: Iterable[Record]) -> None:
    """Write IOB2, with as many columns as the deepest nesting needs."""
    # The depth is known only at the end, and memory may not hold the sentences.
    with write_text(path) as file, TemporaryFile("w+", encoding="ascii") as waiting:
        depth = 1
        for sentence in map(_tagged, records):
            depth = max(depth, len(sentence[-1]))
            print(json.dumps(sentence), file=waiting)
        waiting.seek(0)
        for text, tokens, columns in map(json.loads, waiting):
            if not tokens or not text.isprintable():
                file.write(f"# text_json = {json.dumps(text, ensure_ascii=False)}\n")
            elif text != " ".join(tokens):
                file.write(f"# text = {text}\n")
            columns += [["O"] * len(tokens)] * (depth - len(columns))
            rows = zip(tokens, *columns, strict=True)
            file.writelines("\t".join(row) + "\n" for row in rows)
            file.write("\n")


def _tagged(record: Record) -> tuple[str, list[str], list[list[str]]]:
    offsets = token_offsets(record.text, record.spans)
    starts = {start: i for i, (start, _) in enumerate(offsets)}
    ends = {end: i + 1 for i, (_, end) in enumerate(offsets)}
    for span in record.spans:
        if "|" in span.label or not span.label.isprintable():
            raise InputError(
                f"{record.origin}: a CoNLL tag cannot hold the label {span.label!r}. "
                "Rename it, or write JSONL."
            )
    spans = {Mention(starts[s.start], ends[s.end], s.label) for s in record.spans}
    tokens = [record.text[start:end] for start, end in offsets]
    return record.text, tokens, encode_tags(spans, len(tokens))
