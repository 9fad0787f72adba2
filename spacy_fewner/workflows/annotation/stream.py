"""Send a stream of records through workers, and get them back in order."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ...errors import InputError
from ...progress import progress_bar
from ...records import Mention, Record
from ..predicting import batched
from .journal import Journal
from .worker import Outcome, Worker

# Waits for a batch's outcomes.
Pending = Callable[[], list[Outcome]]


class Pool(Protocol):
    def submit(self, texts: Sequence[str]) -> Pending: ...

    def capacity(self) -> int:
        """How many batches may be under way while the next is read."""


@dataclass(frozen=True)
class ThisProcess:
    worker: Worker

    def submit(self, texts: Sequence[str]) -> Pending:
        return lambda: self.worker(texts)

    def capacity(self) -> int:
        return 0


class Stream:
    """Annotates records. A bad document is reported at once, and counted."""

    def __init__(self, pool: Pool, journal: Journal) -> None:
        self._pool, self._journal = pool, journal
        self.annotated = self.resumed = self.faults = 0

    def report(self, fault: InputError) -> None:
        self.faults += 1
        print(f"Not annotated: {fault}", file=sys.stderr)

    def __call__(self, records: Iterable[Record]) -> Iterator[Record]:
        """Each record, with the model's spans in place of its own."""
        with progress_bar("Annotating", "texts") as bar:
            for batch, outcomes in self._batches(records):
                yield from map(self._with_outcome, batch, outcomes)
                bar.update(len(batch))
        if self.faults and not self.annotated:
            raise InputError("No document could be annotated. Mend the faults above.")

    def _batches(
        self, records: Iterable[Record]
    ) -> Iterator[tuple[list[Record], list[Outcome]]]:
        waiting: deque[tuple[list[Record], Pending]] = deque()
        for batch in batched(records):
            texts = [record.text for record in batch]
            if (outcomes := self._journal.replay(texts)) is not None:
                self.resumed += len(batch)
                yield batch, outcomes
                continue
            waiting.append((batch, self._pool.submit(texts)))
            while len(waiting) > self._pool.capacity():
                yield self._finish(*waiting.popleft())
        while waiting:
            yield self._finish(*waiting.popleft())

    def _finish(
        self, batch: list[Record], pending: Pending
    ) -> tuple[list[Record], list[Outcome]]:
        outcomes = pending()
        self._journal.add([record.text for record in batch], outcomes)
        return batch, outcomes

    def _with_outcome(self, record: Record, outcome: Outcome) -> Record:
        bare = Record(record.text, origin=record.origin, fields=record.fields)
        if isinstance(outcome, str):
            self.report(InputError(f"{record.origin}: the model failed ({outcome})."))
            return replace(bare, complete=False)
        self.annotated += 1
        return replace(bare, spans=tuple(Mention(*span) for span in outcome))
