import json
import shutil
import subprocess
import sys
import tarfile

import pytest

from spacy_fewner.formats.reading import read_labelled

from ..support import ROOT


def script(name, *arguments):
    command = [sys.executable, ROOT / "scripts" / name, *arguments]
    return subprocess.check_output(command, text=True)


def test_the_report_gives_mean_deviation_and_threshold_cost(tmp_path):
    folder = tmp_path / "nerel" / "examples"
    folder.mkdir(parents=True)
    for number, (f1, best) in enumerate([(50, 51), (52, 52), (54, 56)]):
        result = {"f1": f1, "by_threshold": {"0.3": f1, "0.4": best}, "seconds": 1}
        (folder / f"1shot-{number}.json").write_text(json.dumps(result))
    out = script("report_few_shot.py", tmp_path)
    assert "| `nerel` | 1 | 45.4 | 45.4 | 52.0 ± 2.0 |" in out
    assert "threshold costs 1.0" in out


@pytest.mark.slow
def test_tasks_and_sources_are_rebuilt_from_the_downloads(data, tmp_path):
    assets, raw = tmp_path / "assets", data / "raw"
    for name in ("germeval2014", "crossner_ai", "nerel_v1.1", "litbank"):
        with tarfile.open(raw / f"{name}.tar.xz") as archive:
            archive.extractall(assets / name, filter="data")
    for name in ("nerel_v1.1", "litbank"):
        shutil.make_archive(assets / name, "gztar", assets, name)
    (assets / "genia" / "data").mkdir(parents=True)
    shutil.copy(raw / "GENIAcorpus3.02.tgz", assets / "genia" / "data")
    tasks, sources = ["genia", "germeval", "nerel"], ["crossner_ai", "litbank"]
    script("prepare_corpora.py", "fewshot", assets, tmp_path, "--only", *tasks)
    script("prepare_corpora.py", "source", assets, tmp_path, "--only", *sources)

    def labels(*paths):
        return [s.label for path in paths for r in read_labelled(path) for s in r.spans]

    for task, tolerance in zip(tasks, (0.1, 0, 0.01), strict=True):
        ours, theirs = (x / "fewshot" / task for x in (tmp_path, data))
        assert {*labels(ours / "1shot-0.jsonl")} == {*labels(theirs / "1shot-0.jsonl")}
        assert len(labels(ours / "test.jsonl")) == pytest.approx(
            len(labels(theirs / "test.jsonl")), rel=tolerance
        )
        assert not labels(ours / "test-texts.jsonl")
    for name in sources:
        assert sorted(labels(tmp_path / "source" / f"{name}.jsonl.gz")) == sorted(
            labels(*(data / "source").glob(f"{name}-*"))
        )
