import json
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
import srsly

from ..support import ROOT, marked, write_jsonl


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    ignored = shutil.ignore_patterns("corpora")
    for name in ("assets", "configs"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignored)
    shutil.copy(ROOT / "project.yml", folder)

    def run(workflow, *options):
        command = [sys.executable, "-m", "spacy", "project", "run", workflow, "."]
        command += map(str, options)
        return subprocess.check_output(command, cwd=folder, text=True)

    run.folder = folder
    return run


def test_all_runs_on_the_demo(project, encoder):
    project("all", "--vars.encoder", encoder)
    report = json.loads((project.folder / "metrics" / "test.json").read_text())
    assert report["inner"]["gold"] > 0
    assert report["overlap"]["f"] > 0
    (wheel,) = project.folder.glob("packages/*/dist/*.whl")
    with ZipFile(wheel) as archive:
        metadata = archive.read("xx_fewner_model-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy_fewner>=" in metadata


def test_the_users_files_are_prepared(project, tmp_path):
    own = write_jsonl(tmp_path / "my letters.jsonl", [marked("[Ana|PERS] left")])
    project("prepare", "--vars.examples", own)
    assert "Ana left" in (project.folder / "corpus" / "train.jsonl").read_text()


def test_the_gpu_reaches_every_step_that_runs_a_model():
    lines = [
        line
        for command in srsly.read_yaml(ROOT / "project.yml")["commands"]
        for line in command["script"]
        if "spacy_fewner train" in line or "spacy_fewner evaluate" in line
    ]
    assert len(lines) >= 2
    assert all("--gpu-id ${vars.gpu_id}" in line for line in lines)
