"""Account for whatever a reader or writer leaves out or mends."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_PLACES_SHOWN = 3


class InputWarning(UserWarning):
    """Some of the data was left out or mended."""


class Notes(dict[str, list[str]]):
    """For each thing that was done, the places where it was."""

    def add(self, what: str, where: str) -> None:
        self.setdefault(what, []).append(where)

    def describe(self, shown: int | None = None) -> list[str]:
        """A paragraph for each thing, which names `shown` places, or all of them."""
        return [
            "\n  ".join([f"{what} ({len(places):,}):", *places[:shown]])
            + ("\n  …" if shown and len(places) > shown else "")
            for what, places in self.items()
        ]


@contextmanager
def reported(
    notes: Notes | None, *, shown: int | None = _PLACES_SHOWN
) -> Iterator[Notes]:
    """Yield the caller's notes or, if there are none, notes that end as warnings."""
    if notes is not None:
        yield notes
        return
    notes = Notes()
    yield notes
    for paragraph in notes.describe(shown):
        warnings.warn(paragraph, InputWarning, stacklevel=1)
