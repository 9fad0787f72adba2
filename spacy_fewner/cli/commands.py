"""The commands that apply a model or work on files."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .app import GpuId, Model, Partial, app


@app.command()
def annotate(
    model: Model,
    texts: Annotated[
        Path, Argument(help="JSONL, DocBin or plain text, a file or a folder.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The JSONL file. [default: standard output]"),
    ] = None,
    lines: Annotated[
        bool,
        Option("--lines", help="Read plain files as a text a line, not as one text."),
    ] = False,
    threshold: Annotated[
        list[str] | None,
        Option(help="The lowest score to keep: 0.5, or LABEL=0.5. May be repeated."),
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Find the entities in texts."""
    from ..workflows.annotate import annotate

    thresholds = dict(map(_parse_threshold, threshold or ()))
    annotate(
        model,
        texts,
        output,
        by_line=lines,
        threshold=thresholds.pop("", None),
        label_thresholds=thresholds,
        gpu_id=gpu_id,
    )


@app.command()
def evaluate(
    model: Model,
    gold: Annotated[Path, Argument(help="Labelled texts that training did not see.")],
    as_json: Annotated[
        bool, Option("--json", help="Print JSON instead of a table.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also save the JSON in this file.")
    ] = None,
    partial: Partial = False,
    spans_key: Annotated[
        str | None, Option(help="A DocBin's gold span group. [default: the model's]")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a model against gold annotation."""
    from ..workflows.evaluate import evaluate
    from .tables import format_report

    report = evaluate(
        model, gold, output, spans_key=spans_key, partial=partial, gpu_id=gpu_id
    )
    print(json.dumps(report, ensure_ascii=False) if as_json else format_report(report))


@app.command()
def convert(
    source: Annotated[Path, Argument(help="Labelled texts, a file or a folder.")],
    output: Annotated[Path, Option("--output", "-o", help="A .jsonl or .spacy file.")],
    partial: Partial = False,
    spans_key: Annotated[str, Option(help="The span group of a DocBin.")] = "sc",
) -> None:
    """Check labelled texts, and write them as JSONL or DocBin."""
    from ..workflows.convert import convert

    count = convert(source, output, spans_key=spans_key, partial=partial)
    print(f"Wrote {count:,} records to {output}")


def _parse_threshold(setting: str) -> tuple[str, float]:
    label, _, value = setting.rpartition("=")
    try:
        return label, float(value)
    except ValueError:
        raise InputError(
            f"--threshold is '{setting}'. Give a number, as in 0.5 or PERS=0.5."
        ) from None
