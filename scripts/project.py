"""The steps of project.yml, which cannot itself leave out an input that is not given.

prepare  checks the inputs, and notes in corpus/ which of them there are
train    runs `fewner train` on them, with any further options
evaluate runs `fewner evaluate`, if there is a test file
package  runs `spacy package`, with any test scores on the model's card
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

INPUTS = Path("corpus/inputs.json")
TEST = Path("corpus/test.jsonl")
DEMO = {
    "examples": "assets/examples.jsonl",
    "texts": "assets/texts.jsonl",
    "test": "assets/test.jsonl",
}


def run(module: str, *arguments: str | Path) -> None:
    if status := subprocess.call([sys.executable, "-m", module, *arguments]):
        sys.exit(status)


fewner = partial(run, "spacy_fewner")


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


def package(options: list[str]) -> None:
    # These take seconds to import, and no other step needs them.
    import spacy

    from spacy_fewner.workflows.card.facts import note_test_scores
    from spacy_fewner.workflows.pipelines import save_pipeline

    model, scores, *rest = options
    with tempfile.TemporaryDirectory() as folder:
        # On a copy: were the model itself changed, it would be trained again.
        if Path(scores).exists():
            nlp, model = spacy.load(model), str(Path(folder, "model"))
            note_test_scores(nlp, json.loads(Path(scores).read_bytes()))
            save_pipeline(nlp, Path(model))
        run("spacy", "package", model, *rest)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (prepare, train, evaluate, package)}
    steps[sys.argv[1]](sys.argv[2:])
