"""Time dictionary_matcher and span_ruler on made-up terms, on Linux or macOS.

python scripts/benchmark_matcher.py [--terms 200000] [--max-edits 0] [--alone]

Each runs in a process of its own, and times are that process's, not the clock's.
"""

import argparse
import random
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import process_time
from typing import Any

import spacy
from spacy.language import Language

SYLLABLES = [a + b for a in "bcdfghlmnprstvz" for b in "aeioué"]
TEXT_WORDS = 200_000
# One word in twenty begins a name, and the others are drawn from so many by Zipf's law.
SENTENCE_WORDS, VOCABULARY = 20, 20_000
SENTENCES_A_DOC = (1, 25)


def made_up_word(draw: random.Random, least: int) -> str:
    return "".join(draw.choices(SYLLABLES, k=draw.randint(least, least + 2)))


def made_up_term(draw: random.Random) -> str:
    """One to three words, nearly all of them distinct, which is the hardest case."""
    return " ".join(made_up_word(draw, 3).title() for _ in range(draw.randint(1, 3)))


def made_up_sentences(draw: random.Random, terms: list[str]) -> list[str]:
    common = [made_up_word(draw, 1) for _ in range(VOCABULARY)]
    weights = [1 / rank for rank in range(1, VOCABULARY + 1)]
    words = iter(draw.choices(common, weights, k=TEXT_WORDS))
    return [
        " ".join([*(next(words) for _ in range(SENTENCE_WORDS - 3)), term]) + "."
        for term in draw.choices(terms, k=TEXT_WORDS // SENTENCE_WORDS)
    ]


def load(nlp: Language, factory: str, path: Path, max_edits: int) -> Any:
    """Both read the same file, and both ignore letter case."""
    if factory == "dictionary_matcher":
        matcher: Any = nlp.add_pipe(factory, config={"max_edits": max_edits})
        matcher.load_dictionary(path)
        return matcher
    ruler: Any = nlp.add_pipe(factory, config={"phrase_matcher_attr": "LOWER"})
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:])
    ruler.add_patterns([{"pattern": a, "label": b, "id": c} for a, b, c in rows])
    return ruler


def measure(factory: str, path: Path, sentences: list[str], max_edits: int) -> str:
    nlp, before, start = spacy.blank("xx"), peak_megabytes(), process_time()
    component = load(nlp, factory, path, max_edits)
    cells = [f"{process_time() - start:.2f} s", f"{peak_megabytes() - before:.0f} MB"]
    share = len(sentences) // len(SENTENCES_A_DOC)
    for part, size in enumerate(SENTENCES_A_DOC):
        own = sentences[part * share : (part + 1) * share]
        docs = [
            nlp.make_doc(" ".join(own[i : i + size])) for i in range(0, share, size)
        ]
        start = process_time()
        found = sum(len(component(doc).spans[component.key]) for doc in docs)
        rate = sum(map(len, docs)) / (process_time() - start)
        cells.append(f"{rate:,.0f} ({found:,} matches)")
    return f"| `{factory}` | {' | '.join(cells)} |"


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, default=200_000)
    parser.add_argument("--max-edits", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="leave span_ruler out")
    arguments = parser.parse_args()
    draw = random.Random(0)
    terms = [made_up_term(draw) for _ in range(arguments.terms)]
    sentences = made_up_sentences(draw, terms)
    sizes = (f"Tokens a second, Docs of {n * SENTENCE_WORDS}" for n in SENTENCES_A_DOC)
    print(f"| | Loading | Added memory | {' | '.join(sizes)} |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.tsv")
        rows = (f"{term}\tX\tQ{number}\n" for number, term in enumerate(terms))
        path.write_text("".join(["term\tlabel\tid\n", *rows]), "utf-8")
        for factory in ("dictionary_matcher", "span_ruler")[: 2 - arguments.alone]:
            with ProcessPoolExecutor(1) as pool:
                job = pool.submit(
                    measure, factory, path, sentences, arguments.max_edits
                )
                print(job.result())


if __name__ == "__main__":
    main()
