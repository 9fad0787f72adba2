"""Annotate on Dask's workers. Only a run that asks for them imports this."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial

import torch
from distributed import Client, Future, KilledWorker, LocalCluster, get_worker
from distributed.client import FutureCancelledError

from ...errors import InputError
from .stream import Pending
from .worker import Job, Outcome, Worker

# Results are written in order, so a slow batch must not leave the other workers idle.
_BATCHES_A_WORKER = 4

_load = lru_cache(maxsize=1)(Worker)
_pipeline_in_use = threading.Lock()


class Cluster:
    """A pool whose workers may come and go. Dask repeats a lost worker's batches."""

    def __init__(self, client: Client, job: Job) -> None:
        self._client, self._job = client, job

    def submit(self, texts: Sequence[str]) -> Pending:
        # Bound beforehand, or Dask would search the texts for the names of its tasks.
        task = partial(_annotate, self._job, texts)
        return partial(_result, self._client.submit(task, pure=False))

    def capacity(self) -> int:
        return _BATCHES_A_WORKER * max(len(self._client.nthreads()), 1)


@contextmanager
def connect(
    job: Job, *, workers: int | None, scheduler: str | None
) -> Iterator[Cluster]:
    """Use the scheduler at an address, or start so many `workers` on this machine."""
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(_local_cluster(workers or 1))
        try:
            client = stack.enter_context(Client(address, set_as_default=False))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at '{scheduler}': {error}. Give the "
                "address that `dask scheduler` printed."
            ) from error
        yield Cluster(client, job)


def _local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=max(torch.get_num_threads() // workers, 1),
        # A scheduler runs whatever it is sent, so no other user may reach it.
        host="127.0.0.1",
        security=True,
        dashboard_address=None,
        # Dask would count the weights, which the workers share, against each.
        memory_limit=0,
        silence_logs=logging.ERROR,
    )


def _result(future: "Future[list[Outcome]]") -> list[Outcome]:
    try:
        outcomes: list[Outcome] = future.result()
    except (KilledWorker, FutureCancelledError) as error:
        raise InputError(
            f"The cluster gave up: {error}\nCheck the workers' memory and the "
            "scheduler. The same command goes on where this run stopped."
        ) from error
    return outcomes


def _annotate(job: Job, texts: Sequence[str]) -> list[Outcome]:
    # A pipeline takes one batch at a time, and gives it all of the worker's threads.
    with _pipeline_in_use:
        torch.set_num_threads(get_worker().state.nthreads)
        return _load(job)(texts)
