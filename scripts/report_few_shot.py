"""Print the results of benchmark_few_shot.py as tables.

python scripts/report_few_shot.py results/few-shot-test
"""

import argparse
import json
from pathlib import Path
from statistics import mean, stdev
from typing import Any

# SiTNER's F1, and the best that is published, by task and shots.
PUBLISHED = {
    ("genia", "1"): (29.5, 31.4),
    ("genia", "5"): (39.9, 45.0),
    ("germeval", "1"): (46.5, 46.5),
    ("germeval", "5"): (55.4, 59.3),
    ("nerel", "1"): (45.4, 45.4),
    ("nerel", "5"): (57.5, 61.5),
}
SYSTEMS = ("examples", "texts")

Result = dict[str, Any]


def spread(results: list[Result]) -> str:
    scores = [result["f1"] for result in results]
    deviation = f" ± {stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{mean(scores):.1f}{deviation}" if scores else ""


def threshold_cost(results: list[Result]) -> float:
    """What each run would have gained from its best threshold in hindsight."""
    return float(mean(max(x["by_threshold"].values()) - x["f1"] for x in results))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    folder = parser.parse_args().results

    def load(pattern: str) -> list[Result]:
        return [json.loads(x.read_text("utf-8")) for x in sorted(folder.glob(pattern))]

    row("Task", "Shots", "SiTNER", "Best published", "Examples", "With `--texts`")
    print("|---|--:|--:|--:|--:|--:|")
    compared: dict[str, list[Result]] = {system: [] for system in SYSTEMS}
    for task in sorted(path.name for path in folder.iterdir()):
        for shots in "15":
            cells = {x: load(f"{task}/{x}/{shots}shot-*.json") for x in SYSTEMS}
            published = PUBLISHED.get((task, shots), ("", ""))
            row(f"`{task}`", shots, *published, *map(spread, cells.values()))
            for system in SYSTEMS if (task, shots) in PUBLISHED else ():
                compared[system] += cells[system]
    for system, results in compared.items():
        if results:
            print(
                f"\n{system}: mean F1 {mean(x['f1'] for x in results):.1f} over "
                f"{len(results)} runs on the published tasks. The default threshold "
                f"costs {threshold_cost(results):.1f}."
            )
    print()
    row("System", "Support", "F1", "Pseudo-labels", "Their precision", "Seconds")
    print("|---|---|--:|--:|--:|--:|")
    for path in sorted(folder.glob("nerel/*/[5t]*[0n].json")):
        result = json.loads(path.read_text("utf-8"))
        right, total = result.get("pseudo_labels", (0, 0))
        pseudo = (f"{total:,}", f"{100 * right / total:.1f}") if total else ("", "")
        row(path.parent.name, path.stem, spread([result]), *pseudo, result["seconds"])


if __name__ == "__main__":
    main()
