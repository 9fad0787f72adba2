import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from hypothesis import settings

from spacy_fewner.cli.main import main

from .support import ROOT, fit, save_tiny_encoder, sentences, write_jsonl

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each core has a worker already, and threads that wait on each other crawl.
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")
    parser.addoption(
        "--data",
        type=Path,
        default=ROOT.parent / "shared" / "data",
        help="the folder of real corpora, without which their tests skip",
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "slow" in item.keywords and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))


@pytest.fixture(scope="session")
def data(request):
    folder = request.config.getoption("--data")
    if not folder.is_dir():
        pytest.skip("the real corpora are absent")
    return folder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def model(encoder, tmp_path_factory):
    """The folder of a pipeline that has learnt `sentences`."""
    folder = tmp_path_factory.mktemp("model")
    fit(encoder, sentences(60), steps=200).to_disk(folder)
    return folder


@pytest.fixture
def examples(tmp_path):
    return write_jsonl(tmp_path / "examples.jsonl", sentences(20))


@pytest.fixture
def fewner(capsys, monkeypatch):
    """Run the command in this process, which saves importing torch again."""
    handler = signal.getsignal(signal.SIGTERM)

    def run(*arguments, status=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["fewner", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    yield run
    signal.signal(signal.SIGTERM, handler)
