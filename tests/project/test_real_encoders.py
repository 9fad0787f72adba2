import json
import subprocess
import sys

import pytest

from ..support import ROOT

pytestmark = pytest.mark.slow

DEMO = ROOT / "assets" / "examples.jsonl"
LONG_DOCUMENT = """
import json, re, sys, spacy
nlp = spacy.load(sys.argv[1])
records = [json.loads(line) for line in open(sys.argv[2], encoding="utf-8")]
paragraph = " ".join(record["text"] for record in records) + "\\n"
text = paragraph * (1_200_000 // len(paragraph) + 1) + records[0]["text"]
last = max(records[0]["spans"], key=lambda span: span["end"])
text = text[: len(text) - len(records[0]["text"]) + last["end"]]
doc = nlp(text)
name = records[0]["text"][last["start"] : last["end"]]
print(json.dumps({
    "characters": len(doc.text),
    "written": text.count(name),
    "found": sum(span.text == name for span in doc.spans["sc"]),
    "end": max(span.end_char for span in doc.spans["sc"]),
    "kilobytes": int(re.search(r"VmHWM:(.*)kB", open("/proc/self/status").read())[1]),
}))
"""


@pytest.mark.parametrize(
    "name", ["FacebookAI/xlm-roberta-base", "distilbert/distilbert-base-uncased"]
)
def test_other_encoders_learn(fewner, tmp_path, name):
    fewner(
        "train", "--examples", DEMO, "--encoder", name, "--steps", 80, "-o", tmp_path
    )
    assert json.loads(fewner("evaluate", tmp_path, DEMO, "--json").out)["f"] > 80


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_long_document_in_bounded_memory(fewner, tmp_path):
    fewner("train", "--examples", DEMO, "-o", tmp_path)
    command = [sys.executable, "-c", LONG_DOCUMENT, tmp_path, DEMO]
    result = json.loads(subprocess.check_output(command))
    assert result["end"] == result["characters"] > 1_200_000
    # The name recurs at every distance from a window's edge.
    assert result["found"] == result["written"] > 100
    assert result["kilobytes"] < 3e9 / 1024


def test_five_examples_a_label_on_nerel(fewner, data, tmp_path):
    task, model = data / "fewshot" / "nerel", tmp_path / "model"
    fewner("train", "--examples", task / "5shot-0.jsonl", "-o", model)
    report = json.loads(fewner("evaluate", model, task / "test.jsonl", "--json").out)
    assert report["f"] >= 50
    assert report["inner"]["r"] >= report["outer"]["r"] / 2

    gold, found = tmp_path / "gold.jsonl", tmp_path / "found.jsonl"
    gold.write_bytes(b"\n".join((task / "test.jsonl").read_bytes().split(b"\n")[:200]))
    fewner("annotate", model, gold, "-o", found)
    report = json.loads(fewner("evaluate", model, gold, "--json").out)
    command = [sys.executable, data.parent / "score.py", gold, found]
    assert json.loads(subprocess.check_output(command)) == {k: report[k] for k in "prf"}
