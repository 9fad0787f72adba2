"""What every reader is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..errors import InputError
from ..records import Mention, Record
from .notes import Notes

OnFault = Callable[[InputError], None]


@dataclass(frozen=True)
class Layout:
    """What a user says of files that do not explain themselves.

    `columns` gives the headings or numbers of the columns that have a role, such as
    "term". `elements` pairs labels with XML elements.
    """

    format: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    elements: Sequence[tuple[str, str]] = ()
    layer: str | None = None

    def __hash__(self) -> int:
        return hash(repr(self))

    @classmethod
    def from_config(cls, settings: Mapping[str, Any] | None) -> Self:
        """The inverse of `to_config`."""
        settings = dict(settings or {})
        if unknown := settings.keys() - vars(cls()).keys():
            raise InputError(
                f"A layout has no setting {unknown.pop()!r}. Give columns, elements or "
                "layer."
            )
        pairs = [(label, name) for label, name in settings.pop("elements", ())]
        return cls(elements=pairs, **settings)

    def to_config(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


ORDINARY = Layout()


@dataclass(frozen=True)
class Source:
    """A file to read. `name` is its path within the folder that the user gave.

    Unless it is `labelled`, only its texts are wanted. With `on_fault`, a bad document
    is handed to it, and reading goes on.
    """

    path: Path
    name: str
    labelled: bool
    layout: Layout
    notes: Notes
    spans_key: str = "sc"
    by_line: bool = False
    on_fault: OnFault | None = None
    in_folder: bool = False

    @contextmanager
    def one_document(self) -> Iterator[None]:
        """Around work on one document, whose fault need not stop the others."""
        try:
            yield
        except InputError as error:
            self.hand_over(error)

    def hand_over(self, fault: InputError) -> None:
        if self.on_fault is None:
            raise fault
        self.on_fault(fault)

    def whole_file(self) -> AbstractContextManager[None]:
        """Around work on the file, which is one document only if it has company."""
        return self.one_document() if self.in_folder else nullcontext()

    def record(
        self, text: str, spans: Iterable[Mention], origin: str, **fields: Any
    ) -> Record:
        """A record that names its file, has each span once, and is fully marked."""
        fields = {"file": self.name} | {k: v for k, v in fields.items() if v}
        if not self.labelled:
            return Record(text, complete=False, origin=origin, fields=fields)
        return Record(text, tuple(sorted(set(spans))), origin=origin, fields=fields)
