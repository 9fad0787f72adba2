"""The patterns of spaCy's entity_ruler and span_ruler, as a dictionary's entries."""

from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .jsonl import read_objects
from .lines import SURROGATE
from .source import Source

_SPELLINGS = ("TEXT", "ORTH", "LOWER", "NORM")


def read_patterns(source: Source) -> Iterator[tuple[str, str, str, str]]:
    """The origin, term, label and identifier of each pattern that spells words."""
    for origin, fields in read_objects(source):
        pattern, label = fields.get("pattern", fields.get("term")), fields.get("label")
        identifier = str(fields.get("id") or "")
        if not (
            isinstance(pattern, str | list) and isinstance(label, str)
        ) or SURROGATE.search(f"{pattern}{label}{identifier}"):
            raise InputError(
                f"{origin}: not a pattern. Its keys are {list(fields)}. Write it like "
                'this: {"label": "LOC", "pattern": "Poissy", "id": "Q1"}'
            )
        words = [pattern] if isinstance(pattern, str) else list(map(_word, pattern))
        if all(words):
            yield origin, " ".join(words).strip(), label.strip(), identifier
        else:
            source.notes.add(
                "Patterns that do more than spell words are left out", origin
            )


def _word(token: Any) -> str:
    if not isinstance(token, dict) or len(token) != 1:
        return ""
    ((attribute, value),) = token.items()
    return value if attribute.upper() in _SPELLINGS and isinstance(value, str) else ""
