"""The commands that apply a model or work on files."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .app import GpuId, Model, ModelOutput, Partial, app
from .code import Code
from .layouts import Columns, Elements, From, Layer, SpansKey, To, layout_of


@app.command()
def annotate(
    model: Model,
    texts: Annotated[Path, Argument(help="Texts in any format, a file or a folder.")],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="Its suffix names the format. [default: JSONL to standard output]",
        ),
    ] = None,
    lines: Annotated[
        bool,
        Option("--lines", help="Read plain files as a text a line, not as one text."),
    ] = False,
    threshold: Annotated[
        list[str] | None,
        Option(help="The lowest score to keep: 0.5, or LABEL=0.5. May be repeated."),
    ] = None,
    to: To = None,
    source_format: From = None,
    column: Columns = None,
    element: Elements = None,
    workers: Annotated[
        int | None, Option(min=1, help="Start this many Dask workers on this machine.")
    ] = None,
    scheduler: Annotated[
        str | None,
        Option(help="Use the workers of the Dask scheduler at this address."),
    ] = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Find the entities in texts."""
    from ..workflows.annotate import annotate
    from ..workflows.annotation.worker import Job

    if code and (workers or scheduler):
        raise InputError(
            "Dask's workers do not get --code. Register your method through a "
            "package's entry points, or annotate in one process."
        )
    thresholds = dict(map(_parse_threshold, threshold or ()))
    general = thresholds.pop("", None)
    annotate(
        Job(model, general, tuple(sorted(thresholds.items())), gpu_id),
        texts,
        output,
        by_line=lines,
        layout=layout_of(source_format, column, element),
        to=to,
        workers=workers,
        scheduler=scheduler,
    )


@app.command()
def distill(
    model: Model,
    texts: Annotated[Path, Option(help="Raw text in any format, a file or a folder.")],
    output: ModelOutput,
    words: Annotated[
        int, Option(min=1, help="Use a sample of at most this many words.")
    ] = 500_000,
    steps: Annotated[
        int | None, Option(min=1, help="Training steps. [default: grows with the data]")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train a small, fast model on what another one finds."""
    from ..workflows.distill import distill

    distill(model, texts, output, words=words, steps=steps, seed=seed, gpu_id=gpu_id)
    print(f"Saved the model in {output}")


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
    source_format: From = None,
    column: Columns = None,
    element: Elements = None,
    layer: Layer = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a model against gold annotation."""
    from ..workflows.evaluate import evaluate
    from .tables import format_report

    report = evaluate(
        model,
        gold,
        output,
        spans_key=spans_key,
        partial=partial,
        layout=layout_of(source_format, column, element, layer),
        gpu_id=gpu_id,
    )
    print(json.dumps(report, ensure_ascii=False) if as_json else format_report(report))


@app.command()
def convert(
    source: Annotated[Path, Argument(help="Labelled texts, a file or a folder.")],
    output: Annotated[
        Path, Option("--output", "-o", help="Its suffix names the format.")
    ],
    texts: Annotated[
        bool, Option("--texts", help="Read the texts, and no spans.")
    ] = False,
    dictionary: Annotated[
        bool, Option("--dictionary", help="Read names, and write the plain table.")
    ] = False,
    keep: Annotated[
        list[str] | None, Option(help="Keep only this label. May be repeated.")
    ] = None,
    partial: Partial = False,
    spans_key: SpansKey = "sc",
    to: To = None,
    source_format: From = None,
    column: Columns = None,
    element: Elements = None,
    layer: Layer = None,
) -> None:
    """Write texts, spans or names in another format."""
    from ..workflows.convert import convert, convert_dictionary

    layout = layout_of(source_format, column, element, layer)
    if dictionary and (texts or keep or partial or to or source_format):
        raise InputError("With --dictionary, the only other option is --column.")
    if dictionary:
        count = convert_dictionary(source, output, layout=layout)
    else:
        count = convert(
            source,
            output,
            spans_key=spans_key,
            partial=partial,
            labelled=not texts,
            keep=keep or (),
            layout=layout,
            to=to,
        )
    print(f"Wrote {count:,} {'terms' if dictionary else 'records'} to {output}")


def _parse_threshold(setting: str) -> tuple[str, float]:
    label, _, value = setting.rpartition("=")
    try:
        return label, float(value)
    except ValueError:
        raise InputError(
            f"--threshold is '{setting}'. Give a number, as in 0.5 or PERS=0.5."
        ) from None
