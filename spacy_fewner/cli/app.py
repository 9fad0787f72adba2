"""The application, and the options that several commands share.

Each command imports its workflow when it runs, so that --help is quick.
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Train and run a nested entity recogniser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100},
)

Model = Annotated[
    str, Argument(help="A model's folder, or an installed model package.")
]
ModelOutput = Annotated[
    Path, Option("--output", "-o", help="The folder for the model.")
]
Partial = Annotated[
    bool, Option("--partial", help="The texts may hold entities that are not marked.")
]
GpuId = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use, or -1 for none.")]
