import configparser
import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
import srsly

from ..support import CLASSIFIER, ROOT, write_jsonl
from ..weak import charters, write_dictionary


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    ignored = shutil.ignore_patterns("corpora")
    for name in ("assets", "configs", "scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignored)
    shutil.copy(ROOT / "project.yml", folder)

    def run(workflow, *options):
        command = [sys.executable, "-m", "spacy", "project", "run", workflow, "."]
        command += map(str, options)
        return subprocess.check_output(command, cwd=folder, text=True)

    run.folder = folder
    return run


def test_all_runs_on_the_demo(project, encoder):
    assert "Round 1: " in project("all", "--vars.encoder", encoder)
    report = json.loads((project.folder / "metrics" / "test.json").read_text())
    assert report["inner"]["gold"] > 0
    assert report["overlap"]["f"] > 0
    (wheel,) = project.folder.glob("packages/*/dist/*.whl")
    with ZipFile(wheel) as archive:
        metadata = archive.read("xx_fewner_model-0.1.0.dist-info/METADATA").decode()
        card = archive.read("xx_fewner_model/xx_fewner_model-0.1.0/README.md").decode()
        content = b"".join(map(archive.read, archive.namelist()))
    assert "Requires-Dist: spacy_fewner>=" in metadata
    assert f"F1 {report['f']:.1f} " in card
    assert card in metadata
    # The encoder and the project both lie below this folder.
    assert str(encoder.parent).encode() not in content


def test_a_dictionary_needs_no_labelled_file_and_gets_no_demo(
    project, encoder, tmp_path
):
    names = write_dictionary(tmp_path / "my names.tsv")
    texts = write_jsonl(tmp_path / "texts.jsonl", charters(100))
    options = (
        "--vars.dictionary",
        names,
        "--vars.texts",
        texts,
        "--vars.encoder",
        encoder,
    )
    assert "nothing to score" in project("all", *options)
    labels = srsly.read_json(project.folder / "training/model/meta.json")["labels"]
    assert labels[CLASSIFIER] == ["LOC", "PERS"]
    assert list(project.folder.glob("packages/*/dist/*.whl"))


def test_the_gpu_reaches_every_step_that_runs_a_model():
    lines = [
        line
        for command in srsly.read_yaml(ROOT / "project.yml")["commands"]
        for line in command["script"]
        if "project.py train" in line or "project.py evaluate" in line
    ]
    assert len(lines) >= 2
    assert all("--gpu-id ${vars.gpu_id}" in line for line in lines)


def test_no_library_but_spacy_is_capped():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", "utf-8")
    requirements = setup["options"]["install_requires"].split()
    assert "transformers" in requirements
    assert [x for x in requirements if re.search("<|==|~=", x)] == ["spacy>=3.8,<4"]
