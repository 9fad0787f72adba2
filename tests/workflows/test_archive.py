"""Annotating at scale: bad documents, kills, memory and worker processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import pytest
import spacy
import torch
from distributed import Client, LocalCluster

from spacy_fewner.components.classifier import SpanPrototypeClassifier
from spacy_fewner.formats.locks import claim
from spacy_fewner.workflows import predicting
from spacy_fewner.workflows.annotation import worker
from spacy_fewner.workflows.annotation.journal import Journal

from ..support import CLASSIFIER, ROOT, found, read_jsonl, sentences


def archive(path, count):
    """Records that all differ, so that none can pass for another."""
    with path.open("w") as file:
        for number, record in enumerate(sentences(count)):
            print(
                json.dumps({"id": number, "text": f"{record.text} {number}"}), file=file
            )
    return path


def progress_of(output):
    return output.with_name(f".{output.name}.progress") / "journal"


def wait_for_a_batch(output, is_running):
    journal = progress_of(output)
    while not (journal.exists() and b"\n" in journal.read_bytes()):
        assert is_running()
        time.sleep(0.005)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(predicting, "_BATCH_CHARACTERS", 200)


@pytest.fixture
def seen(monkeypatch):
    """The texts that reach the model. The 30th of them interrupts the run."""
    texts = []

    def predict(nlp, key, batch):
        before = len(texts)
        texts.extend(batch)
        if before < 30 <= len(texts):
            raise KeyboardInterrupt
        return predicting.predict_texts(nlp, key, batch)

    monkeypatch.setattr(worker, "predict_texts", predict)
    return texts


def test_bad_lines_are_reported_and_the_rest_is_annotated(fewner, model, tmp_path):
    source = archive(tmp_path / "a.jsonl", 6)
    lines = source.read_bytes().splitlines(keepends=True)
    lines[1], lines[2], lines[4] = b"{broken\n", b'{"text": "\xff"}\n', b'{"id": 4}\n'
    source.write_bytes(b"".join(lines))
    run = fewner("annotate", model, source, "-o", tmp_path / "found.jsonl")
    assert [row["id"] for row in read_jsonl(tmp_path / "found.jsonl")] == [0, 3, 5]
    assert all(f"a.jsonl, line {number}:" in run.err for number in (2, 3, 5))
    assert "3 texts are annotated, but not the 3" in run.err


def test_input_with_no_good_document_leaves_the_earlier_output(fewner, model, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"body": "Eva"}\n{"body": "Ana"}\n')
    (output := tmp_path / "found.jsonl").write_text("earlier")
    fewner("annotate", model, tmp_path / "a.jsonl", "-o", output, status=1)
    assert output.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_text_that_the_model_fails_on_is_kept_as_unmarked(
    fewner, model, tmp_path, monkeypatch
):
    source, usual = archive(tmp_path / "a.jsonl", 9), SpanPrototypeClassifier.predict
    expected = list(map(json.loads, fewner("annotate", model, source).out.splitlines()))

    def predict(self, docs):
        if any(doc.text.endswith(" 5") for doc in docs):
            raise MemoryError("too large")
        return usual(self, docs)

    monkeypatch.setattr(SpanPrototypeClassifier, "predict", predict)
    run = fewner("annotate", model, source)
    rows = list(map(json.loads, run.out.splitlines()))
    assert rows.pop(5) == expected.pop(5) | {"spans": [], "complete": False}
    assert [len(row["spans"]) for row in rows] == [len(r["spans"]) for r in expected]
    assert "line 6: the model failed (MemoryError: too large)" in run.err


def test_a_broken_tei_file_does_not_stop_its_folder(fewner, model, tmp_path):
    (folder := tmp_path / "tei").mkdir()
    for name, page in {"a": "<p>Eva sold a mill .</p>", "b": "<p>", "c": ""}.items():
        (folder / f"{name}.xml").write_text(f"<TEI><text>{page}</text></TEI>")
    run = fewner("annotate", model, folder, "--to", "tei", "-o", tmp_path / "out")
    assert sorted(x.name for x in (tmp_path / "out").iterdir()) == ["a.xml", "c.xml"]
    assert "<persName>Eva" in (tmp_path / "out" / "a.xml").read_text()
    assert "b.xml" in run.err


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("name", ["found.jsonl", "found.conll"])
@pytest.mark.parametrize("cut", [0, 1, 40])
def test_a_stopped_run_goes_on(fewner, model, tmp_path, seen, name, cut):
    source, output = archive(tmp_path / "a.jsonl", 50), tmp_path / name
    output.write_text("earlier")
    fewner("annotate", model, source, "-o", output, status=130)
    assert output.read_text() == "earlier"
    os.truncate(progress_of(output), progress_of(output).stat().st_size - cut)
    before = len(seen)
    fewner("annotate", model, source, "-o", output)
    assert 20 < len(seen) - before < 30
    assert sorted(tmp_path.iterdir()) == [source, output]
    fewner("annotate", model, source, "-o", tmp_path / f"whole-{name}")
    assert output.read_bytes() == (tmp_path / f"whole-{name}").read_bytes()


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("change", ["text", "threshold", "model"])
def test_what_has_changed_is_not_resumed(fewner, model, tmp_path, seen, change):
    source, output = archive(tmp_path / "a.jsonl", 50), tmp_path / "found.jsonl"
    fewner("annotate", model, source, "-o", output, status=130)
    before = len(seen)
    if change == "text":
        source.write_text(source.read_text().replace(" 0", " 9", 2))
    if change == "model":
        (model / "config.cfg").touch()
    options = ["--threshold", "0.9"] if change == "threshold" else []
    fewner("annotate", model, source, "-o", output, *options)
    assert len(seen) - before == 50


def test_two_runs_cannot_share_an_output(fewner, model, examples, tmp_path):
    with claim(progress_of(tmp_path / "found.jsonl").parent):
        run = fewner(
            "annotate", model, examples, "-o", tmp_path / "found.jsonl", status=1
        )
    assert "Another run" in run.err


def test_a_killed_run_loses_and_doubles_nothing(fewner, model, tmp_path):
    source, output = archive(tmp_path / "a.jsonl", 6000), tmp_path / "found.jsonl"
    command = "annotate", model, source, "-o", output
    with subprocess.Popen([sys.executable, "-m", "spacy_fewner", *command]) as killed:
        wait_for_a_batch(output, lambda: killed.poll() is None)
        killed.kill()
    assert "done by an earlier run" in fewner(*command).err
    assert [row["id"] for row in read_jsonl(output)] == list(range(6000))
    assert sorted(tmp_path.iterdir()) == [source, output]


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("name", ["found.jsonl", "found.conll"])
def test_memory_does_not_grow_with_the_input(
    fewner, model, tmp_path, monkeypatch, name
):
    sizes, add = [], Journal.add

    def measure(*arguments):
        add(*arguments)
        sizes.append(tracemalloc.get_traced_memory()[0])
        if len(sizes) == 1:
            tracemalloc.start()

    monkeypatch.setattr(Journal, "add", measure)
    source = tmp_path / "a.jsonl"
    source.write_text((json.dumps({"text": "Eva " + "x" * 20_000}) + "\n") * 200)
    try:
        fewner("annotate", model, source, "-o", tmp_path / name)
    finally:
        tracemalloc.stop()
    assert max(sizes) < source.stat().st_size / 8


@pytest.mark.parametrize(
    "method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)]
)
def test_n_process_works_once_the_integer_runtime_has_threads(
    model, method, monkeypatch
):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    monkeypatch.setattr("torch.get_num_threads", threads_of_a_laptop(os.getpid()))
    nlp = spacy.load(model, config={f"components.{CLASSIFIER}.model.precision": "auto"})
    texts = [record.text for record in sentences(20)]
    alone = [nlp(text) for text in texts]
    docs = list(nlp.pipe(texts, n_process=2, batch_size=4))
    assert list(map(found, docs)) == list(map(found, alone))


def threads_of_a_laptop(parent, usual=torch.get_num_threads):
    return lambda: 4 if os.getpid() == parent else usual()


def test_a_scheduler_s_address_is_checked(fewner, model, examples):
    run = fewner("annotate", model, examples, "--scheduler", "nonsense://x", status=1)
    assert "Cannot reach a Dask scheduler" in run.err


@pytest.mark.slow
def test_a_local_cluster_writes_what_one_process_does(fewner, model, tmp_path):
    source = archive(tmp_path / "a.jsonl", 5000)
    command = sys.executable, "-m", "spacy_fewner", "annotate", model, source
    written = subprocess.check_output([*command, "--workers", "2"], text=True)
    assert written == fewner("annotate", model, source).out


@pytest.mark.slow
@pytest.mark.usefixtures("small_batches")
def test_a_worker_that_is_killed_costs_no_record(fewner, model, tmp_path):
    source, output = archive(tmp_path / "a.jsonl", 2000), tmp_path / "found.jsonl"
    settings = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        victim, was_midway = min(client.run(os.getpid).values()), []

        def kill():
            wait_for_a_batch(output, lambda: not output.exists())
            os.kill(victim, signal.SIGKILL)
            was_midway.append(not output.exists())

        (killer := threading.Thread(target=kill, daemon=True)).start()
        address = cluster.scheduler_address
        fewner("annotate", model, source, "-o", output, "--scheduler", address)
        killer.join()
    assert was_midway == [True]
    assert output.read_text() == fewner("annotate", model, source).out


@pytest.mark.slow
def test_the_slurm_recipe_runs_with_a_stand_in_for_srun(fewner, model, tmp_path):
    for name, body in {"srun": 'exec "$@"', "hostname": "echo 127.0.0.1"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    path = f"{tmp_path}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    job = {"PATH": path, "SLURM_JOB_ID": str(os.getpid()), "SLURM_CPUS_PER_TASK": "1"}
    source, output = archive(tmp_path / "a.jsonl", 50), tmp_path / "found.jsonl"
    command = "bash", ROOT / "scripts" / "annotate.slurm", model, source, "-o", output
    subprocess.run(command, env=os.environ | job, cwd=tmp_path, check=True, timeout=300)
    assert output.read_text() == fewner("annotate", model, source).out
    assert not list(tmp_path.glob(".*"))
