"""The steps of project.yml, which cannot itself leave out an input that is not given.

prepare  checks the inputs, and notes in corpus/ which of them there are
train    runs `fewner train` on them, with any further options
evaluate runs `fewner evaluate`, if there is a test file
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

INPUTS = Path("corpus/inputs.json")
TEST = Path("corpus/test.jsonl")
DEMO = {
    "examples": "assets/examples.jsonl",
    "texts": "assets/texts.jsonl",
    "test": "assets/test.jsonl",
}


def fewner(*arguments: str | Path) -> None:
    if status := subprocess.call([sys.executable, "-m", "spacy_fewner", *arguments]):
        sys.exit(status)


def prepare(options: list[str]) -> None:
    parser = argparse.ArgumentParser()
    for name in ("examples", "dictionary", "texts", "test", "spans-key", "config"):
        parser.add_argument(f"--{name}")
    given = {name: x for name, x in vars(parser.parse_args(options)).items() if x}
    key, config = given.pop("spans_key"), given.pop("config", None)
    # The demo never mixes with the user's own data.
    given = given or dict(DEMO)
    if test := given.pop("test", None):
        fewner("convert", test, "--output", TEST, "--spans-key", key)
    else:
        TEST.unlink(missing_ok=True)
    # A change to any input changes this file, and so training runs again.
    stamps = {
        str(file): file.stat().st_mtime_ns
        for path in map(Path, filter(None, [*given.values(), config]))
        for file in (path, *path.rglob("*"))
        if file.is_file()
    }
    INPUTS.write_text(json.dumps({"paths": given, "stamps": stamps}), "utf-8")


def train(options: list[str]) -> None:
    paths = json.loads(INPUTS.read_text("utf-8"))["paths"]
    inputs = [f"--{name}={path}" for name, path in paths.items()]
    fewner("train", *inputs, *(option for option in options if option[-1] != "="))


def evaluate(options: list[str]) -> None:
    model, output, *rest = options
    Path(output).unlink(missing_ok=True)
    if TEST.exists():
        fewner("evaluate", model, TEST, "--output", output, *rest)
    else:
        print("There is nothing to score the model on. --vars.test names a gold file.")


if __name__ == "__main__":
    steps = {"prepare": prepare, "train": train, "evaluate": evaluate}
    steps[sys.argv[1]](sys.argv[2:])
