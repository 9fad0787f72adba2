"""brat's standoff format: a text in NAME.txt, and its spans in NAME.ann."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from ..errors import InputError
from ..records import Mention, Record, quote
from .files import new_folder
from .lines import has_byte_order_mark, read_lines, read_whole
from .offsets import Quoted, checked
from .source import Source

DISCONTINUOUS = "Discontinuous mentions are left out"

_ENTITY = re.compile(
    r"(T\S*)\s+(\S+)\s+(\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?"
)
_REFERENCE = re.compile(r"N\S*\s+\S+ (T\S*) (\S+)")
# Relations, events, attributes, equivalences and comments.
_OTHER = re.compile(r"[REAMN*#]\S*\s")
# The database that brat demands, for an identifier that names none.
_NO_DATABASE = "id:"
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")


def partner(path: Path) -> Path:
    """The .ann file of a .txt file, or the reverse."""
    suffix = ".txt" if path.suffix.lower() == ".ann" else ".ann"
    return path.with_suffix(suffix.upper() if path.suffix.isupper() else suffix)


def read_brat(source: Source) -> Iterator[Record]:
    """Read one document, given either of its files."""
    spans_path, text_path = sorted(
        [source.path, partner(source.path)], key=lambda p: p.suffix.lower() != ".ann"
    )
    if not text_path.is_file():
        raise InputError(
            f"{spans_path}: its text, {text_path.name}, must lie beside it."
        )
    text = read_whole(text_path)
    had_mark = has_byte_order_mark(text_path)
    spans = _spans(spans_path, text, had_mark, source) if source.labelled else ()
    yield source.record(text, spans, str(spans_path))


def _spans(path: Path, text: str, had_mark: bool, source: Source) -> Iterator[Mention]:
    entities: list[tuple[str, list[Quoted]]] = []
    identifiers: dict[str, str] = {}
    for origin, line in read_lines(path):
        line = line.strip().lstrip("\ufeff")
        if entity := _ENTITY.fullmatch(line):
            entities.append(
                (entity[1], _fragments(*entity.groups()[1:], origin=origin))
            )
        elif reference := _REFERENCE.match(line):
            identifiers.setdefault(
                reference[1], reference[2].removeprefix(_NO_DATABASE)
            )
        elif re.match(r"T\d", line):
            raise InputError(
                f"{origin}: cannot read {quote(line)}. Write an entity as its id, a "
                "tab, 'LABEL START END', a tab and its text."
            )
        elif line and not _OTHER.match(line):
            source.notes.add("Lines that are not brat's are passed over", origin)
    fragments = [fragment for _, own in entities for fragment in own]
    placed = iter(checked(text, fragments, source.notes, had_mark=had_mark))
    for name, own in entities:
        parts = sorted(islice(placed, len(own)))
        label = parts[0].label
        # brat cuts a mention wherever a line ends.
        if any(text[a.end : b.start].strip() for a, b in pairwise(parts)):
            words = " … ".join(text[part.start : part.end] for part in parts)
            source.notes.add(
                DISCONTINUOUS, f"{own[0].origin}: {quote(words)} ({label})"
            )
        else:
            end = max(part.end for part in parts)
            yield Mention(parts[0].start, end, label, None, identifiers.get(name, ""))


def _fragments(
    label: str, offsets: str, text: str | None, *, origin: str
) -> list[Quoted]:
    """Each fragment with its share of the text, in which a space joins them."""
    bounds = [tuple(map(int, pair.split())) for pair in offsets.split(";")]
    if any(start >= end for start, end in bounds):
        raise InputError(
            f"{origin}: the span {offsets} does not end after it starts. Correct it."
        )
    if len(bounds) == 1:
        return [Quoted(Mention(bounds[0][0], bounds[0][1], label), text, origin)]
    # Where the lengths do not add up, it is unknown which words are whose.
    fits = text and len(text) + 1 == sum(end - start + 1 for start, end in bounds)
    fragments, position = [], 0
    for start, end in bounds:
        share = text[position : position + end - start] if text and fits else None
        fragments.append(Quoted(Mention(start, end, label), share, origin))
        position += end - start + 1
    return fragments


def write_brat(folder: Path, records: Iterable[Record]) -> None:
    """Write a pair of files for each record, in order, and brat's list of labels."""
    labels: set[str] = set()
    with new_folder(folder) as draft:
        for number, record in enumerate(records, 1):
            if record.text.startswith("\ufeff"):
                raise InputError(
                    f"{record.origin}: the text begins with a byte-order mark, which "
                    "a brat file cannot hold. Remove it, or write JSONL."
                )
            labels.update(span.label for span in record.spans)
            name = "-".join([f"{number:06}", *re.findall(r"\w+", record.title[:50])])
            (draft / f"{name}.txt").write_bytes(record.text.encode())
            (draft / f"{name}.ann").write_bytes("".join(_lines(record)).encode())
        sections = ["[entities]", *sorted(labels), "[relations]", "[events]"]
        (draft / "annotation.conf").write_text(
            "\n".join([*sections, "[attributes]", ""]), "utf-8"
        )


def _lines(record: Record) -> Iterator[str]:
    for number, span in enumerate(record.spans, 1):
        if re.search(r"\s", span.label + span.identifier):
            raise InputError(
                f"{record.origin}: brat cannot hold the white space in the label or "
                f"identifier of {record.quote(span)}. Rename it, or write JSONL."
            )
        parts = list(_LINE.finditer(record.text, span.start, span.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        words = " ".join(part[0] for part in parts)
        yield f"T{number}\t{span.label} {offsets}\t{words}\n"
        if span.identifier:
            database = "" if ":" in span.identifier else _NO_DATABASE
            reference = f"T{number} {database}{span.identifier}"
            yield f"N{number}\tReference {reference}\t{words}\n"
