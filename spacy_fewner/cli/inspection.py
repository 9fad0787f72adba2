"""The commands that show a person the data and the model's work."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .app import GpuId, Model, Partial, app
from .code import Code
from .layouts import Columns, Elements, From, Layer, SpansKey, layout_of


@app.command()
def check(
    examples: Annotated[Path | None, Option(help="Labelled texts.")] = None,
    dictionary: Annotated[Path | None, Option(help="Names and their labels.")] = None,
    texts: Annotated[Path | None, Option(help="Raw texts.")] = None,
    exclude: Annotated[Path | None, Option(help="Terms that must not match.")] = None,
    partial: Partial = False,
    spans_key: SpansKey = "sc",
    column: Columns = None,
    element: Elements = None,
    layer: Layer = None,
    as_json: Annotated[
        bool, Option("--json", help="Print everything, as JSON.")
    ] = False,
) -> None:
    """Say what training would make of the data."""
    from ..workflows.check import check
    from .findings import format_findings

    found = check(
        examples=examples,
        dictionary=dictionary,
        texts=texts,
        exclude=exclude,
        spans_key=spans_key,
        partial=partial,
        layout=layout_of(None, column, element, layer),
    )
    print(json.dumps(found, ensure_ascii=False) if as_json else format_findings(found))
    if found["faults"]:
        raise InputError("\n  ".join(["Training would stop here:", *found["faults"]]))


@app.command()
def report(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="[MODEL] TEXTS",
            help="A model and texts to annotate, or just texts that have spans.",
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The .html file to write.")],
    gold: Annotated[
        bool, Option("--gold", help="Score the model against the texts' own spans.")
    ] = False,
    partial: Partial = False,
    spans_key: SpansKey = "sc",
    source_format: From = None,
    column: Columns = None,
    element: Elements = None,
    layer: Layer = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Write a page of highlighted entities, an index and errors."""
    from ..workflows.report.content import report

    if len(inputs) > 2:
        raise InputError(
            f"There are {len(inputs)} inputs. Give a model and one file or folder."
        )
    report(
        inputs[0] if len(inputs) == 2 else None,
        Path(inputs[-1]),
        output,
        gold=gold,
        partial=partial,
        spans_key=spans_key,
        layout=layout_of(source_format, column, element, layer),
        gpu_id=gpu_id,
    )
    print(f"Wrote {output}")


@app.command()
def review(
    model: Model,
    texts: Annotated[Path, Argument(help="Raw texts, a file or a folder.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder.")],
    examples: Annotated[
        Path | None, Option(help="What is labelled already, and is not asked again.")
    ] = None,
    dictionary: Annotated[
        Path | None, Option(help="Names to compare with. [default: the model's]")
    ] = None,
    sentences: Annotated[int, Option(min=0, help="How many sentences to pick.")] = 50,
    names: Annotated[int, Option(min=0, help="How many names to ask about.")] = 100,
    to: Annotated[
        str, Option(help="The sentences' format: typed, label-studio, brat or jsonl.")
    ] = "typed",
    source_format: From = None,
    column: Columns = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Export the sentences and names that are most worth correcting."""
    from ..workflows.review import review

    counts = review(
        model,
        texts,
        output,
        examples=examples,
        dictionary=dictionary,
        sentences=sentences,
        names=names,
        to=to,
        layout=layout_of(source_format, column, None),
        gpu_id=gpu_id,
    )
    print(
        f"Wrote {counts[0]:,} sentences and {counts[1]:,} names to {output}. Correct "
        "each sentence or delete it, give names a yes or no, and train with the folder "
        "among your --examples."
    )
