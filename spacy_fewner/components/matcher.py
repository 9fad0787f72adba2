"""The dictionary_matcher component."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, cast

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import InputError
from ..formats.checksums import check_manifest, write_manifest
from ..formats.dictionary import read_dictionary, read_exclusions
from ..formats.source import ORDINARY, Layout
from ..formats.versions import FORMAT_VERSION, check_version, reading_saved
from ..lexicon.casing import Casing
from ..lexicon.folding import Folding
from ..lexicon.matching import Lexicon, longest_only
from ..records import Dictionary

_FILE = "dictionary.json"
_MAX_EDITS = 3
# Less text, such as the dummy that spaCy initializes with, says nothing of capitals.
_CASING_CHARACTERS = 200


class DictionaryMatcher(Pipe):
    """Writes each match to `doc.spans[spans_key]`, with its identifier as `kb_id`."""

    def __init__(
        self,
        name: str,
        spans_key: str,
        longest: bool,
        folding: Folding,
        max_edits: int,
    ) -> None:
        if not 0 <= max_edits <= _MAX_EDITS:
            raise InputError(f"max_edits is {max_edits}. Give 0 to {_MAX_EDITS}.")
        self.name = name
        self.key = spans_key
        self.longest = longest
        self.folding = folding
        self.max_edits = max_edits
        self._exclude: list[str] = []
        self._lexicon: Lexicon | None = None

    @property
    def lexicon(self) -> Lexicon:
        if self._lexicon is None:
            raise InputError(
                f"The component '{self.name}' has no dictionary. Call its "
                "load_dictionary, or set paths.dictionary in the config."
            )
        return self._lexicon

    @property
    def labels(self) -> tuple[str, ...]:
        labels = self._lexicon.dictionary.labels if self._lexicon else ()
        return tuple(sorted(set(labels)))

    def load_dictionary(
        self,
        path: Path | str,
        *,
        exclude: Sequence[str] = (),
        layout: Layout = ORDINARY,
    ) -> None:
        """Match the terms of this table, but for those in `exclude`."""
        self._set(read_dictionary(Path(path), layout=layout), exclude)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        path: str | None = None,
        exclude: str | None = None,
        layout: dict[str, Any] | None = None,
    ) -> None:
        """Load a dictionary if one is named, and learn how the texts use capitals."""
        if path:
            excluded = read_exclusions(Path(exclude)) if exclude else []
            self.load_dictionary(
                path, exclude=excluded, layout=Layout.from_config(layout)
            )
        lexicon = self.lexicon
        texts = list(dict.fromkeys(example.text for example in get_examples()))
        if sum(map(len, texts)) >= _CASING_CHARACTERS:
            lexicon.learn_casing(texts)

    def __call__(self, doc: Doc) -> Doc:
        matches = self.lexicon.find(doc.text)
        dictionary = self.lexicon.dictionary
        labels, identifiers = dictionary.labels, dictionary.identifiers
        # By label and identifier, so that the order of the table's rows cannot show.
        found = sorted(
            (match.start, -match.end, labels[match.entry], identifiers[match.entry])
            for match in (longest_only(matches) if self.longest else matches)
        )
        spans: dict[tuple[int, int, str, str], Span] = {}
        for start, end, label, identifier in found:
            # Another tokenizer may keep "Paris-based" whole. The match is not lost.
            span = cast(
                Span,
                doc.char_span(start, -end, label, identifier, alignment_mode="expand"),
            )
            spans[span.start, span.end, label, identifier] = span
        doc.spans[self.key] = list(spans.values())
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        state: dict[str, Any] = {"format": FORMAT_VERSION}
        if self._lexicon:
            state["dictionary"] = vars(self._lexicon.dictionary)
            state["casing"] = asdict(self._lexicon.casing)
            state["exclude"] = self._exclude
        return json.dumps(state, ensure_ascii=False).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state = json.loads(bytes_data)
        check_version(state["format"])
        if "dictionary" in state:
            self._set(Dictionary(**state["dictionary"]), state["exclude"])
            self.lexicon.casing = Casing(**state["casing"])
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())
        write_manifest(Path(path), [_FILE])

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        with reading_saved(path):
            check_manifest(Path(path), [_FILE])
            return self.from_bytes(Path(path, _FILE).read_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process builds its own automaton, which cannot be pickled.
        settings = self.name, self.key, self.longest, self.folding, self.max_edits
        return type(self), settings, self.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state)

    def _set(self, dictionary: Dictionary, exclude: Sequence[str]) -> None:
        self._exclude = list(exclude)
        self._lexicon = Lexicon(
            dictionary, self.folding, exclude=exclude, max_edits=self.max_edits
        )
