"""A comparison as a table and as a plot."""

from pathlib import Path
from statistics import mean

import matplotlib
from matplotlib.figure import Figure
from report_few_shot import row, spread

from .runs import Result
from .systems import DEFAULT

# By method and then by column, the result of each draw.
Scores = dict[str, dict[str, list[Result]]]


def f1(result: Result) -> float:
    return 200 * result["right"] / max(1, result["gold"] + result["found"])


def print_table(scores: Scores) -> None:
    """F1 in each column. Precision, recall and seconds are means over a whole row."""
    columns = list(next(iter(scores.values())))
    row("Method", *columns, "Precision", "Recall", "Seconds")
    print("|---|" + "--:|" * (len(columns) + 3))
    for name, own in scores.items():
        runs = [result for results in own.values() for result in results]
        row(
            name,
            *(spread([{"f1": f1(x)} for x in results]) for results in own.values()),
            round(mean(100 * x["right"] / max(1, x["found"]) for x in runs)),
            round(mean(100 * x["right"] / max(1, x["gold"]) for x in runs)),
            round(mean(x["seconds"] for x in runs)),
        )


def draw(scores: Scores, path: Path) -> None:
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, (name, own) in enumerate(scores.items()):
        means = [mean(map(f1, results)) for results in own.values()]
        style = "ko-" if name == DEFAULT else "s^vD"[number % 4] + "--"
        axes.plot(list(own), means, style, label=name)
    axes.set(ylabel="F1", ylim=(0, 100))
    figure.legend(loc="outside right upper")
    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "methods"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
