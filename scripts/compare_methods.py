"""Compare methods on one encoder and budget. Each run is saved, so it can resume.

Give --examples for the methods that learn from a few, or --dictionary and --texts for
those that learn from names. Each use of either option is a column of the table, and
several files after it are draws to average. docs/comparison.md has more.
"""

import argparse
import re
import sys
from pathlib import Path

from comparison.report import Scores, draw, print_table
from comparison.runs import Bench
from comparison.systems import from_dictionary, from_examples

from spacy_fewner.cli.code import run_code
from spacy_fewner.errors import InputError
from spacy_fewner.workflows.config import config_errors, load_recipe

# The default recipe's 80 are too few for a head that starts from nothing.
EXAMPLE_STEPS = 200


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, given = parser.add_argument, parser.add_mutually_exclusive_group(required=True)
    for name in ("--examples", "--dictionary"):
        given.add_argument(name, type=Path, nargs="+", action="append", metavar="FILE")
    add("--test", type=Path, nargs="+", required=True, help="gold files, a table each")
    add("--texts", type=Path, help="raw text")
    add("--source", type=Path, nargs="+", default=[], help="corpora for episodes")
    add("--methods", nargs="+", default=[], help="rows, or recipes (default: all)")
    add("--code", type=Path, help="a Python file that registers your own methods")
    add("--steps", type=int, help=f"(default: {EXAMPLE_STEPS}, or by the texts' size)")
    add("--source-steps", type=int, default=400)
    add("--encoder", help="a Hugging Face model or folder")
    add("--seed", type=int, default=0)
    add("--set", action="append", default=[], help="as in `fewner train`")
    add("--results", type=Path, default=Path("results/comparison"))
    add("--cache", type=Path, default=Path("results/cache"), help="keeps word vectors")
    add("--figure", type=Path, help="plot the last table in this .svg or .png file")
    arguments = parser.parse_args()
    if arguments.dictionary and not arguments.texts:
        parser.error("--dictionary needs --texts to learn from.")
    if any(x is not None and x < 1 for x in (arguments.steps, arguments.source_steps)):
        parser.error("--steps and --source-steps must be at least 1.")
    if arguments.figure and arguments.figure.suffix not in (".svg", ".png"):
        parser.error(f"--figure is {arguments.figure}. Give an .svg or .png file.")
    return arguments


def titled(columns: list[list[Path]]) -> dict[str, list[Path]]:
    """A column is called after its first file, without the number of a draw."""
    by_title: dict[str, list[Path]] = {}
    for number, files in enumerate(columns, 1):
        title = files[0].name.partition(".")[0]
        title = re.sub(r"[-_]\d+$", "", title) if len(files) > 1 else title
        by_title[f"{title} ({number})" if title in by_title else title] = files
    return by_title


def compare(arguments: argparse.Namespace) -> None:
    columns = titled(arguments.examples or arguments.dictionary)
    inputs = [*arguments.test, *arguments.source, arguments.texts]
    for path in filter(None, [*inputs, *(x for own in columns.values() for x in own)]):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Correct the path.")
    run_code(arguments.code)
    is_dictionary = bool(arguments.dictionary)
    systems = (from_dictionary if is_dictionary else from_examples)(arguments.methods)
    if not arguments.texts and not arguments.methods:
        systems = {name: x for name, x in systems.items() if not x.reads_texts}
    for recipe in filter(None, (system.recipe for system in systems.values())):
        with config_errors(recipe):
            load_recipe(recipe)
    if not arguments.source and any(x.is_episodic for x in systems.values()):
        print(
            "With no --source, the episodic methods start untrained.", file=sys.stderr
        )
    bench = Bench(
        tests=arguments.test,
        results=arguments.results,
        cache=arguments.cache,
        texts=arguments.texts,
        source=arguments.source,
        source_steps=arguments.source_steps,
        steps=arguments.steps or (None if is_dictionary else EXAMPLE_STEPS),
        encoder=arguments.encoder,
        seed=arguments.seed,
        overrides=arguments.set,
    )
    tables: list[Scores] = [{name: {} for name in systems} for _ in bench.tests]
    for name, system in systems.items():
        for title, files in columns.items():
            for file in files:
                results = bench.measure(name, system, file, is_dictionary=is_dictionary)
                for scores, result in zip(tables, results, strict=True):
                    scores[name].setdefault(title, []).append(result)
    for test, scores in zip(bench.tests, tables, strict=True):
        print(f"\n{test}\n")
        print_table(scores)
    if arguments.figure:
        draw(tables[-1], arguments.figure)


if __name__ == "__main__":
    try:
        compare(parse())
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
