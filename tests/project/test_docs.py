"""Run the examples of the docs, with the tiny encoder in the default one's place."""

import re
import shlex

import pytest
from spacy.cli.train import train as spacy_train
from typer.main import get_command

from spacy_fewner.cli.main import app
from spacy_fewner.model import encoder as encoders
from spacy_fewner.supervision.voting import discovery

from ..support import ROOT, sentences, write_jsonl

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The others have tests of their own, or need corpora, a cluster or a real encoder.
RUN = ["README.md", "docs/supervision.md", "docs/components.md", "docs/commands.md"]
RUN += ["docs/dictionaries.md", "docs/review.md", "docs/speed.md"]


def blocks(page, languages):
    pattern = rf"^```({languages})\n(.*?)^```"
    return re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(block):
    return [
        shlex.split(x, comments=True) for x in block.replace("\\\n", "").splitlines()
    ]


@pytest.fixture
def workplace(encoder, tmp_path, monkeypatch):
    """The files that the pages speak of."""
    load = encoders.load_pretrained
    monkeypatch.setattr(
        encoders, "load_pretrained", lambda _, *a, **k: load(str(encoder), *a, **k)
    )
    monkeypatch.setattr(discovery, "_ROUND_STEPS", 5)
    monkeypatch.chdir(tmp_path)
    for folder in ("letters", "examples"):
        (tmp_path / folder).mkdir()
    for seed, name in enumerate(["few", "raw", "gold", "examples/a", "letters/a"]):
        write_jsonl(tmp_path / f"{name}.jsonl", sentences(20, seed))
    (tmp_path / "ships.jsonl").write_text(
        '{"text": "The Ana", "spans": [[4, 7, "SHIP"]]}'
    )
    rows = [(x, "LOC", "") for x in ("Paris", "Rouen", "Poissy")]
    rows += [
        ("Ana", "PERS", ""),
        ("Eva", "PERS", ""),
        ("Jehan de Poissy", "PERS", "P17"),
    ]
    lines = ["term\tlabel\tid", *map("\t".join, rows)]
    (tmp_path / "names.tsv").write_text("\n".join(lines))
    return tmp_path


def run_page(page, fewner, capsys, options=()):
    """Returns how many examples ran. A comment in Python is what it prints last."""
    names, count = {}, 0
    for language, block in blocks(page, "sh|python"):
        if language == "python":
            capsys.readouterr()
            exec(block, names)
            if expected := re.findall("^# (.*)", block, re.MULTILINE):
                assert (
                    capsys.readouterr().out.splitlines()[-len(expected) :] == expected
                )
            count += 1
        for program, *arguments in commands(block) if language == "sh" else ():
            if program == "fewner":
                fewner(*arguments, *(options if arguments[0] == "train" else ()))
                count += 1
            elif arguments[:3] == ["-m", "spacy", "train"]:
                config, option, value, _, output = arguments[3:]
                spacy_train(config, output, overrides={option[2:]: value})
    return count


def test_the_start_page(workplace, fewner, capsys):
    page = ROOT / "docs" / "start.md"
    ((_, typed),) = blocks(page, "text")
    (workplace / "few.txt").write_text(typed, "utf-8")
    # The tiny encoder needs a higher rate than a real one.
    rate = "--set", "training.optimizer.learn_rate.initial_rate=0.005"
    assert run_page(page, fewner, capsys, rate) == 6


@pytest.mark.slow
@pytest.mark.parametrize("page", RUN)
def test_a_page_s_examples_run(workplace, fewner, capsys, page):
    fewner("train", "--examples", "few.jsonl", "--steps", 20, "-o", "model")
    fewner("convert", "gold.jsonl", "--to", "brat", "-o", "brat-folder")
    fewner("convert", "names.tsv", "--dictionary", "-o", "names.xlsx")
    assert run_page(ROOT / page, fewner, capsys, ("--steps", 10))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_has_the_options_that_a_page_gives_it(page):
    known = get_command(app).commands
    for _, block in blocks(page, "sh"):
        for words in commands(block):
            if words[:1] == ["fewner"]:
                options = {x for own in known[words[1]].params for x in own.opts}
                assert {x for x in words if x.startswith("-")} <= options


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]
            assert anchor in anchors, link


def test_every_override_of_the_project_follows_a_dot():
    text = "\n".join(x.read_text("utf-8") for x in [*PAGES, ROOT / "project.yml"])
    before = re.findall(r"spacy project run (.*?) --vars\.", text)
    assert len(before) > 3
    assert all(words.endswith(" .") for words in before)
