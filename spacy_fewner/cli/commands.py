"""The commands. Each imports its workflow when it runs, so that --help is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import InputError

app = typer.Typer(
    help="Train and run a nested entity recogniser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Model = Annotated[
    str, Argument(help="A model's folder, or an installed model package.")
]
_EXAMPLES = Option(help="Labelled texts: JSONL or DocBin, a file or a folder.")
ModelOutput = Annotated[
    Path, Option("--output", "-o", help="The folder for the model.")
]
Partial = Annotated[
    bool, Option("--partial", help="The texts may hold entities that are not marked.")
]
GpuId = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use, or -1 for none.")]


@app.command()
def train(
    output: ModelOutput,
    examples: Annotated[Path | None, _EXAMPLES] = None,
    dictionary: Annotated[
        Path | None, Option(help="Names: a table with 'term' and 'label' columns.")
    ] = None,
    texts: Annotated[
        Path | None, Option(help="Raw text: JSONL, DocBin or .txt, a file or a folder.")
    ] = None,
    exclude: Annotated[
        Path | None, Option(help="Terms that must not match, one a line.")
    ] = None,
    cache: Annotated[
        Path | None,
        Option(help="A folder that keeps word vectors for next time."),
    ] = None,
    dev: Annotated[
        Path | None, Option(help="Labelled texts that pick the best checkpoint.")
    ] = None,
    partial: Partial = False,
    lang: Annotated[
        str | None, Option(help="spaCy's language code. [default: xx]")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(help="A Hugging Face model or folder. [default: multilingual BERT]"),
    ] = None,
    config: Annotated[
        str | None,
        Option(help="A recipe or a config file. [default: by input]"),
    ] = None,
    overrides: Annotated[
        list[str] | None,
        Option("--set", help="Change the config: SECTION.NAME=VALUE. May be repeated."),
    ] = None,
    spans_key: Annotated[
        str | None, Option(help="The span group to read and to write. [default: sc]")
    ] = None,
    ents: Annotated[
        bool, Option("--ents", help="Also write outermost spans to doc.ents.")
    ] = False,
    steps: Annotated[
        int | None, Option(min=1, help="Training steps. [default: grows with the data]")
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, help="The random seed. [default: 0]")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train a model from labelled examples, or names and raw text, or both."""
    from ..workflows.options import TrainingOptions
    from ..workflows.train import train

    options = TrainingOptions(
        examples=examples,
        dev=dev,
        dictionary=dictionary,
        texts=texts,
        exclude=exclude,
        cache=cache,
        config=config,
        overrides=overrides or (),
        partial=partial,
        lang=lang,
        encoder=encoder,
        spans_key=spans_key,
        set_ents=ents,
        steps=steps,
        seed=seed,
    )
    train(options, output, gpu_id=gpu_id)
    print(f"Saved the model in {output}")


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
def add_label(
    model: Model,
    examples: Annotated[Path, _EXAMPLES],
    output: ModelOutput,
    partial: Partial = False,
    gpu_id: GpuId = -1,
) -> None:
    """Teach a model new labels, without changing what it finds for the others."""
    from ..workflows.train import add_labels

    labels = add_labels(model, examples, output, partial=partial, gpu_id=gpu_id)
    print(f"Added {', '.join(labels)} and saved the model in {output}")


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


@app.command()
def config(
    recipe: Annotated[
        str, Argument(help="A recipe, such as few-shot or dictionary.")
    ] = "few-shot",
) -> None:
    """Print a recipe as a spaCy config, to edit or to give to `spacy train`."""
    from ..workflows.config import config_errors, format_config, load_recipe

    with config_errors(recipe):
        print(format_config(load_recipe(recipe)))


def _parse_threshold(setting: str) -> tuple[str, float]:
    label, _, value = setting.rpartition("=")
    try:
        return label, float(value)
    except ValueError:
        raise InputError(
            f"--threshold is '{setting}'. Give a number, as in 0.5 or PERS=0.5."
        ) from None
