"""Scores for a person to read."""

from typing import Any

from wasabi import table

_VIEWS = {
    "inner": "Inner spans",
    "outer": "Outer spans",
    "overlap": "Relaxed: any overlap",
    "flat": "Flat view (seqeval)",
}


def format_report(report: dict[str, Any]) -> str:
    rows = [
        *(_row(label, scores) for label, scores in report["labels"].items()),
        [""] * 6,
        _row("All spans, exact", report),
        *(_row(title, report[view]) for view, title in _VIEWS.items()),
    ]
    header = ["", "Precision", "Recall", "F1", "Gold", "Predicted"]
    text = format_table(header, rows)
    if report["unjudged"]:
        text += (
            f"\n{report['unjudged']:,} predictions lie in partly marked text and are "
            "not counted, so true precision may be lower."
        )
    if labels := report["untrained_labels"]:
        text += f"\nThe model was not trained with the gold labels {', '.join(labels)}."
    return text


def format_table(header: list[str], rows: list[list[str]]) -> str:
    """A column of names, and then columns of numbers."""
    aligns: Any = ["l"] + ["r"] * (len(header) - 1)
    return table(rows, header=header, divider=True, aligns=aligns, max_col=200)


def _row(title: str, scores: dict[str, Any]) -> list[str]:
    rates = [f"{scores[name]:.2f}" for name in "prf"]
    return [title, *rates, str(scores["gold"]), str(scores["predicted"])]
