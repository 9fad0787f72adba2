"""Clean environments, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from ..support import ROOT, read_jsonl

pytestmark = pytest.mark.slow

OFFLINE_PREDICTION = """
import json, socket, sys
def refuse(*arguments): raise AssertionError("the network was used")
socket.socket.connect = refuse
import spacy
doc = spacy.load("xx_shipped")(sys.argv[1])
print(json.dumps([[s.start_char, s.end_char, s.label_] for s in doc.spans["sc"]]))
"""


def run(*command, cwd, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | variables
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """A folder with an empty environment, and the working tree as a git repository."""
    folder = tmp_path_factory.mktemp("clean")
    venv.create(folder / "env", with_pip=True)
    for name in run(
        "git", "ls-files", "-co", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy the working tree"]):
        run(*git, *step, cwd=folder / "source")
    yield folder
    shutil.rmtree(folder)


def program(work, name):
    return work / "env" / ("Scripts" if os.name == "nt" else "bin") / name


def install(work, target):
    pins = "--no-compile", "--constraint", ROOT / "constraints.txt"
    run(program(work, "pip"), "install", *pins, target, cwd=work)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_trains_and_ships(work, encoder, examples, source):
    run(program(work, "pip"), "uninstall", "-y", "spacy_fewner", "xx_shipped", cwd=work)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "source", "-o", "dist", cwd=work)
        install(work, next(work.glob("dist/*.whl")))
    else:
        install(work, f"git+{(work / 'source').as_uri()}")
    fewner, python = program(work, "fewner"), program(work, "python")
    own = shutil.copytree(encoder, work / "encoder")
    run(
        fewner,
        "train",
        "--examples",
        examples,
        "--encoder",
        own,
        "-o",
        "model",
        cwd=work,
    )
    shutil.rmtree(own)
    run(fewner, "annotate", "model", examples, "-o", "found.jsonl", cwd=work)
    record = read_jsonl(work / "found.jsonl")[0]
    expected = [[s["start"], s["end"], s["label"]] for s in record["spans"]]
    assert expected

    package = (
        "package",
        "model",
        ".",
        "--name",
        "shipped",
        "--build",
        "wheel",
        "--force",
    )
    run(python, "-m", "spacy", *package, cwd=work)
    install(work, next(work.glob("xx_shipped*/dist/*.whl")))
    shutil.rmtree(work / "model")
    no_cache = {"HF_HOME": str(work / "empty")}
    found = run(python, "-c", OFFLINE_PREDICTION, record["text"], cwd=work, **no_cache)
    assert json.loads(found) == expected
