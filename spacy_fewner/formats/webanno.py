"""WebAnno TSV 3, which INCEpTION exports. A file is one document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import InputError
from ..records import MAX_TEXT_CHARACTERS, Mention, Record, quote
from .layers import Annotation, Layer, entities
from .lines import read_lines
from .offsets import UTF_16, Quoted, checked, recounter
from .source import Source

SIGNATURE = "#FORMAT=WebAnno TSV"

_TOKEN = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_ESCAPE = re.compile(r"\\([tnrfb\\\[\]|_;*]|-(?=>))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}


@dataclass
class _SpanLayer:
    """A layer's columns, and its annotations so far, by their number in the file."""

    name: str
    columns: dict[str, int]
    marked: dict[object, tuple[int, int, dict[str, str]]] = field(default_factory=dict)

    def add(self, start: int, end: int, cells: list[str]) -> None:
        for feature, column in self.columns.items():
            if cells[column] == "_":
                continue
            for place, entry in enumerate(_STACKED.findall(cells[column])):
                numbered = _NUMBERED.fullmatch(entry)
                value, number = numbered.groups() if numbered else (entry, None)
                key = number or (start, end, place)
                first, last, values = self.marked.get(key, (start, end, {}))
                values[feature] = "" if value == "*" else _unescape(value)
                self.marked[key] = min(first, start), max(last, end), values


def read_webanno(source: Source) -> Iterator[Record]:
    layers: list[_SpanLayer] = []
    parts: list[str] = []
    sentence: list[str] = []
    tokens: list[Quoted] = []
    length = width = 0
    for origin, line in read_lines(source.path):
        line = line.rstrip("\r\n")
        if line.startswith("#T_SP="):
            name, *features = line.rstrip().removeprefix("#T_SP=").split("|")
            layers.append(_SpanLayer(name, _columns(features or [""], width)))
            width += len(features) or 1
        elif line.startswith("#Text="):
            sentence.append(_unescape(line.removeprefix("#Text=")))
        elif line.strip() and not line.startswith("#"):
            token = _TOKEN.fullmatch(line)
            cells = token[4].split("\t") if token else []
            if not token or len(cells) < width or int(token[2]) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"{origin}: cannot read {quote(line)}. Export the document again "
                    f"as WebAnno TSV 3, of at most {MAX_TEXT_CHARACTERS:,} characters."
                )
            start, end = int(token[1]), int(token[2])
            if sentence:
                # The file does not say what white space lies between sentences.
                parts.append("\n" * (start - length) + "\n".join(sentence))
                length += len(parts[-1].encode("utf-16-le")) // 2
                sentence = []
            tokens.append(Quoted(Mention(start, end, ""), _unescape(token[3]), origin))
            for layer in layers:
                layer.add(start, end, cells)
    text = "".join(parts)
    move = recounter(text, UTF_16)
    checked(text, [t._replace(span=move(t.span)) for t in tokens], source.notes)
    placed = [
        Layer(
            layer.name,
            list(layer.columns),
            [
                Annotation(span.start, span.end, values)
                for start, end, values in layer.marked.values()
                for span in [move(Mention(start, end, ""))]
            ],
        )
        for layer in layers
    ]
    yield source.record(text, entities(text, placed, source), str(source.path))


def _columns(features: list[str], first: int) -> dict[str, int]:
    """Number the features, but for each slot and the target that follows it."""
    slots = {i for i, feature in enumerate(features) if feature.startswith("ROLE_")}
    return {
        feature: first + i
        for i, feature in enumerate(features)
        if slots.isdisjoint((i, i - 1))
    }


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)
