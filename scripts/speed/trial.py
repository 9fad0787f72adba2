"""Time one contender in a process of its own, which any environment can run.

It reads its task as JSON from standard input, and prints its figures as JSON.
"""

import json
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

# A short timing is repeated, and the best counts.
_REPEATED_BELOW_SECONDS = 5


def seconds(job: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < _REPEATED_BELOW_SECONDS:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(task: dict[str, Any]) -> dict[str, float]:
    module = import_module(f"speed.{task['module']}")
    folder, labels = Path(task["folder"]), task["labels"]
    if "encoder" in task:
        getattr(module, f"prepare_{task['system']}")(folder, task["encoder"], labels)
        return {}
    annotate = getattr(module, f"load_{task['system']}")(folder, labels, task["mode"])
    annotate(["A first short text."])
    figures = {"start-up": time.time() - task["started"]}
    for case, calls in task["cases"].items():
        figures[case] = seconds(partial(_call_each, annotate, calls))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    return figures | {"memory": peak}


def _call_each(annotate: Callable[[list[str]], object], calls: list[list[str]]) -> None:
    for texts in calls:
        annotate(texts)


if __name__ == "__main__":
    print(f"\n{json.dumps(measure(json.load(sys.stdin)))}")
