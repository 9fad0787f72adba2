"""Print the results of benchmark_dictionary.py as a table, and draw the curve.

"Lead" is the interval of the lead over naive training.

python scripts/report_dictionary.py results/test [--figure docs/dictionary-curve.svg]
"""

import argparse
import json
from pathlib import Path

import matplotlib
import numpy
from matplotlib.figure import Figure
from numpy.typing import NDArray

# (records, 3): the spans that are right, those in the gold, and those predicted.
Counts = NDArray[numpy.int64]

RESAMPLES = 2000
CURVE_TASK = "charters_fro"
CURVES = {
    "default": "Default recipe",
    "cupul-xlmr": "CuPUL, frozen XLM-R",
    "cupul-stacked": "CuPUL, Stacked Embeddings",
    "naive": "Naive training",
    "matching": "Matching",
}


def f1(totals: Counts) -> NDArray[numpy.float64]:
    return numpy.asarray(200 * totals[..., 0] / (totals[..., 1] + totals[..., 2]))


def lead(ours: Counts, theirs: Counts) -> str:
    """The 95% interval of a difference in F1, by a paired bootstrap over records."""
    shares = numpy.full(len(ours), 1 / len(ours))
    draws = numpy.random.default_rng(0).multinomial(len(ours), shares, RESAMPLES)
    low, high = numpy.percentile(f1(draws @ ours) - f1(draws @ theirs), [2.5, 97.5])
    return f"{low:+.1f} to {high:+.1f}"


def draw(scores: dict[tuple[str, str], float], path: Path) -> None:
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    ceiling = max(score for (_, size), score in scores.items() if size == "gold")
    axes.axhline(ceiling, color="black", linestyle=":", label="Supervised ceiling")
    for system, title in CURVES.items():
        points = sorted(
            (int(size), score)
            for (own, size), score in scores.items()
            if own == system and size.isdigit()
        )
        style = "o-" if len(points) > 2 else "s"
        axes.plot([x for x, _ in points], [y for _, y in points], style, label=title)
    axes.set(xlabel="Names in the dictionary (%)", ylabel="F1", ylim=(0, 100))
    axes.set_title(CURVE_TASK)
    figure.legend(loc="outside lower center", ncols=3)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "curve"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--figure", type=Path)
    arguments = parser.parse_args()
    print("| Task | System | Size | F1 | Lead | Outermost | Lead | Seconds |")
    print("|---|---|---|--:|---|--:|---|--:|")
    scores = {}
    for path in sorted(arguments.results.glob("*/*.json")):
        result = json.loads(path.read_text("utf-8"))
        system, _, size = path.stem.rpartition("-")
        cells, naive = [path.parent.name, system, size], path.with_stem(f"naive-{size}")
        for view in ("all", "flat"):
            counts, interval = numpy.array(result[view]), ""
            if system == "default" and naive.exists():
                interval = lead(
                    counts, numpy.array(json.loads(naive.read_text())[view])
                )
            cells += f"{f1(counts.sum(0)):.1f}", interval
        print("|", " | ".join(cells), "|", result["seconds"], "|")
        if path.parent.name == CURVE_TASK:
            scores[system, size] = float(f1(numpy.sum(result["all"], axis=0)))
    if arguments.figure:
        draw(scores, arguments.figure)


if __name__ == "__main__":
    main()
