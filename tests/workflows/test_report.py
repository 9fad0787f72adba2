import json
import shutil
from dataclasses import replace

import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from spacy_fewner.formats.writing import write_records
from spacy_fewner.records import Mention, Record
from spacy_fewner.workflows.report import content

from ..support import marked, sentences, write_jsonl

MARKUP = "</script><img src=x onerror=alert(1)><!-- $data"


def scored(markup, *scores):
    record = marked(markup)
    spans = (replace(s, score=x) for s, x in zip(record.spans, scores, strict=True))
    return replace(record, spans=tuple(spans))


RECORDS = [
    scored("😀 [Ana of [Rouen|LOC]|PERS] left [Rouen|LOC]", 0.9, 0.4, 0.8),
    scored("[אוניברסיטת [חיפה|LOC]|ORG] נוסדה", 0.9, 0.9),
    Record(MARKUP, (Mention(0, 9, MARKUP, 0.9, MARKUP),), fields={"id": MARKUP}),
    Record("a b c", (Mention(0, 3, "PERS", 0.9), Mention(2, 5, "ORG", 0.9))),
]


@pytest.fixture
def found(fewner, tmp_path):
    write_records(tmp_path / "found.jsonl", RECORDS, "jsonl")
    fewner("report", tmp_path / "found.jsonl", "-o", tmp_path / "found.html")
    return tmp_path / "found.html"


@pytest.fixture
def judged(fewner, model, tmp_path):
    gold = [marked("[Eva|PERS] of [Rouen|ORG] sold a [mill|PART] ."), *sentences(150)]
    path = write_jsonl(tmp_path / "gold.jsonl", gold)
    fewner("report", model, path, "--gold", "-o", tmp_path / "gold.html")
    return tmp_path / "gold.html"


def embedded(path):
    return json.loads(html.parse(path).getroot().get_element_by_id("data").text)


def test_markup_stays_in_the_data_and_nothing_is_loaded(found):
    assert not html.parse(found).xpath("//img | //*[@src or @href]")
    assert embedded(found)["passages"][2] == {
        "title": MARKUP,
        "text": MARKUP,
        "spans": [[0, 9, MARKUP, 0.9, MARKUP]],
    }


def test_gold_brings_scores_and_errors(fewner, model, judged, tmp_path):
    data = embedded(judged)
    assert sorted(x["kind"] for x in data["mistakes"]) == [
        "Missed",
        "Wrong edges",
        "Wrong label",
    ]
    scores = fewner("evaluate", model, tmp_path / "gold.jsonl", "--json").out
    assert data["scores"] == json.loads(scores)


def test_too_much_text_is_refused(fewner, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(content, "MAX_CHARACTERS", 100)
    run = fewner("report", examples, "-o", tmp_path / "a.html", status=1)
    assert "limit of 100 characters" in run.err


@pytest.fixture
def page():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not program:
        pytest.skip("needs chromium or google-chrome on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        complaints = []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        yield page
        assert not complaints


@pytest.mark.slow
def test_a_browser_shows_nested_marks_and_filters_them(page, found):
    page.goto(found.as_uri())
    assert page.locator(".text").all_text_contents() == [r.text for r in RECORDS]
    assert page.locator("img").count() == 0
    marks = page.locator("article").first.locator("mark")
    assert marks.all_text_contents() == ["Ana of Rouen", "Rouen", "Rouen"]
    outer, inner = (marks.nth(i).bounding_box() for i in range(2))
    assert (
        outer["y"]
        < inner["y"]
        < inner["y"] + inner["height"]
        < outer["y"] + outer["height"]
    )
    # From right to left, a name's first word is at its right, and its last at its left.
    hebrew = page.locator("article").nth(1).locator("mark")
    outer, inner = (hebrew.nth(i).bounding_box() for i in range(2))
    assert outer["x"] > page.viewport_size["width"] / 2
    assert (
        inner["x"] - outer["x"]
        < outer["x"] + outer["width"] - inner["x"] - inner["width"]
    )
    page.get_by_label("Lowest score").first.fill("0.5")
    assert marks.all_text_contents() == ["Ana of Rouen", "Rouen"]
    page.get_by_role("checkbox", name="PERS").uncheck()
    assert marks.all_text_contents() == ["Rouen"]
    page.get_by_role("button", name="All or none").click()
    assert marks.all_text_contents() == ["Ana of Rouen", "Rouen"]


@pytest.mark.slow
def test_a_browser_shows_the_index(page, found):
    page.goto(found.as_uri())
    page.get_by_role("button", name="Names").click()
    assert page.locator("summary").first.text_content() == "RouenLOC2 mentions"
    assert MARKUP in page.locator("main").text_content()
    page.get_by_label("Find a name").fill("ROUÉN")
    assert page.locator("summary b").all_text_contents() == ["Rouen", "Ana of Rouen"]
    page.locator("summary").first.click()
    page.wait_for_selector("details mark")
    assert page.locator("details .text").all_text_contents() == [RECORDS[0].text] * 2


@pytest.mark.slow
def test_a_browser_pages_the_texts_and_shows_the_errors(page, judged):
    page.goto(judged.as_uri())
    assert page.locator("article").count() == 100
    page.get_by_role("button", name="Show more (51 left)").click()
    assert page.locator("article").count() == 151
    page.get_by_role("button", name="Scores and errors").click()
    f1 = page.locator("tbody tr").first.locator("td").nth(2).text_content()
    assert float(f1) == pytest.approx(embedded(judged)["scores"]["f"], abs=0.06)
    page.get_by_text("Wrong edges").click()
    page.wait_for_selector("details mark")
    assert page.locator("details mark").all_text_contents() == ["Eva", "Eva of Rouen"]
