"""The commands that train a model or prepare for it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .app import GpuId, Model, ModelOutput, Partial, app
from .code import Code
from .layouts import Columns, Elements, Layer, layout_of

_EXAMPLES = Option(help="Labelled texts in any format, a file or a folder.")


@app.command()
def train(
    output: ModelOutput,
    examples: Annotated[Path | None, _EXAMPLES] = None,
    dictionary: Annotated[
        Path | None, Option(help="Names: a table, a workbook or lists.")
    ] = None,
    texts: Annotated[
        Path | None, Option(help="Raw text in any format, a file or a folder.")
    ] = None,
    exclude: Annotated[
        Path | None,
        Option(help="Terms that must not match: one a line, or a review sheet."),
    ] = None,
    descriptions: Annotated[
        Path | None,
        Option(
            help="What labels mean: a table with 'label' and 'description' columns."
        ),
    ] = None,
    pseudo_labels: Annotated[
        Path | None, Option(help="Write what self-training added to this JSONL file.")
    ] = None,
    source: Annotated[
        str | None,
        Option(help="A file from `fewner pretrain`, or 'none'. [default: built-in]"),
    ] = None,
    cache: Annotated[
        Path | None,
        Option(help="A folder that keeps word vectors for later trainings."),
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
    column: Columns = None,
    element: Elements = None,
    layer: Layer = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train a model from examples, names and raw text, in any mix.

    If it is stopped, the same command goes on.
    """
    from ..workflows.options import TrainingOptions
    from ..workflows.train import train

    options = TrainingOptions(
        examples=examples,
        dev=dev,
        dictionary=dictionary,
        texts=texts,
        exclude=exclude,
        descriptions=descriptions,
        pseudo_labels=pseudo_labels,
        source=source,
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
        layout=layout_of(None, column, element, layer),
    )
    train(options, output, gpu_id=gpu_id)
    print(f"Saved the model in {output}")


@app.command()
def add_label(
    model: Model,
    examples: Annotated[Path, _EXAMPLES],
    output: ModelOutput,
    partial: Partial = False,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Teach a model new labels, and leave the others as they are."""
    from ..workflows.train import add_labels

    labels = add_labels(model, examples, output, partial=partial, gpu_id=gpu_id)
    print(f"Added {', '.join(labels)} and saved the model in {output}")


@app.command()
def config(
    recipe: Annotated[
        str, Argument(help="A recipe, such as few-shot or dictionary.")
    ] = "few-shot",
    code: Code = None,
) -> None:
    """Print a recipe as a config, to edit or for `spacy train`."""
    from ..workflows.config import config_errors, format_config, load_recipe

    with config_errors(recipe):
        print(format_config(load_recipe(recipe)))


@app.command()
def pretrain(
    output: Annotated[
        Path, Option("--output", "-o", help="The .safetensors file to write.")
    ],
    corpora: Annotated[
        list[Path] | None, Argument(help="Labelled corpora, each a file or a folder.")
    ] = None,
    partial: Annotated[
        list[Path] | None,
        Option(help="A corpus that leaves some entities unmarked. May be repeated."),
    ] = None,
    words: Annotated[int, Option(min=1, help="How many words to train on.")] = 400_000,
    ways: Annotated[
        int | None, Option(min=2, help="Train by episodes of this many labels.")
    ] = None,
    shots: Annotated[int, Option(min=1, help="An episode's mentions a label.")] = 5,
    encoder: Annotated[
        str | None,
        Option(help="A Hugging Face model or folder. [default: multilingual BERT]"),
    ] = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    gpu_id: GpuId = -1,
) -> None:
    """Train the weights that training starts from."""
    from ..workflows.pretrain import SourceOptions, pretrain

    episodes = (ways, shots) if ways else None
    options = SourceOptions(
        corpora or (), partial or (), words, encoder, episodes, seed
    )
    pretrain(options, output, gpu_id=gpu_id)
    print(f"Saved the weights in {output}")


@app.command()
def sample(
    corpus: Annotated[Path, Argument(help="Labelled texts, a file or a folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The .jsonl file to write.")],
    shots: Annotated[int, Option(min=1, help="Mentions of each label, at least.")] = 5,
    rest: Annotated[
        Path | None, Option(help="Write the texts that were not drawn to this file.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
) -> None:
    """Draw a few examples of each label from a corpus."""
    from ..workflows.sample import sample

    counts = sample(corpus, output, rest, shots=shots, seed=seed)
    listed = ", ".join(f"{label} {count}" for label, count in sorted(counts.items()))
    print(f"Wrote {output}: {listed}")
    if short := sorted(label for label, count in counts.items() if count < shots):
        print(f"The corpus has fewer than {shots} mentions of {', '.join(short)}.")
