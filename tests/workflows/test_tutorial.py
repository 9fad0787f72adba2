"""Run the tutorial's commands, with a tiny encoder, and correct as its reader would."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from ..formats.support import read
from ..support import CLASSIFIER, ROOT
from .test_review import answer

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
COMMANDS = [
    shlex.split(line)
    for block in re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)
    for line in block.splitlines()
]
QUICK = "--steps", 40, "--set", "components.pu_trainer.steps=20"


def correct(folder):
    (line,) = re.findall(r"```text\n(.*?)```", TUTORIAL, re.DOTALL)
    (folder / "sentences.txt").write_text(line, "utf-8")
    term, *_ = answer(folder / "names.xlsx")
    answer(folder / "names.xlsx", **{term: ["yes", term, "CORRECTED"]})


@pytest.mark.parametrize(
    "packaged", [False, pytest.param(True, marks=pytest.mark.slow)]
)
def test_the_tutorial(fewner, encoder, tmp_path, monkeypatch, packaged):
    monkeypatch.chdir(shutil.copytree(ROOT / "assets" / "tutorial", tmp_path / "work"))
    learnt = []
    for program, *arguments in COMMANDS:
        if program == "python" and packaged:
            subprocess.run([sys.executable, *arguments], check=True)
        elif arguments[0] == "train":
            out = fewner(*arguments, "--encoder", encoder, *QUICK).out
            learnt += re.findall("Learning from .*", out)
        elif program != "python":
            {"fewner": fewner, "cp": shutil.copy, "mkdir": lambda x: Path(x).mkdir()}[
                program
            ](*arguments)
        if arguments[0] == "review":
            correct(Path(arguments[-1]))
    assert ["CORRECTED" in line for line in learnt] == [False, True]
    before, after = (
        read(Path(x))[0] for x in ("chronicle.xml", "chronicle-tagged.xml")
    )
    assert [record.text for record in after] == [record.text for record in before]
    assert any(span.identifier.startswith("#") for r in after for span in r.spans)
    if packaged:
        (wheel,) = Path("packages/xx_chronicle-1.0.0/dist").glob("*.whl")
        with ZipFile(wheel) as archive:
            assert any(CLASSIFIER in name for name in archive.namelist())
