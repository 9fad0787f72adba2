"""Time loading a million made-up terms, and matching them. Needs Linux or macOS.

python scripts/benchmark_matcher.py [--terms 1000000] [--max-edits 0]
"""

import argparse
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import spacy

from spacy_fewner.components.matcher import DictionaryMatcher

SYLLABLES = [a + b for a in "bcdfghlmnprstvz" for b in "aeioué"]
TEXT_WORDS = 200_000


def made_up_term(draw: random.Random) -> str:
    """One to three words, nearly all of them distinct, which is the hardest case."""
    return " ".join(
        "".join(draw.choices(SYLLABLES, k=draw.randint(3, 5))).title()
        for _ in range(draw.randint(1, 3))
    )


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, default=1_000_000)
    parser.add_argument("--max-edits", type=int, default=0)
    arguments = parser.parse_args()
    nlp = spacy.blank("xx")
    matcher = nlp.add_pipe(
        "dictionary_matcher", config={"max_edits": arguments.max_edits}
    )
    assert isinstance(matcher, DictionaryMatcher)
    draw, before = random.Random(0), peak_megabytes()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.tsv")
        with path.open("w", encoding="utf-8") as file:
            file.write("term\tlabel\tid\n")
            file.writelines(
                f"{made_up_term(draw)}\tX\tQ{n}\n" for n in range(arguments.terms)
            )
        start = time.perf_counter()
        matcher.load_dictionary(path)
    print(f"Loaded {arguments.terms:,} terms in {time.perf_counter() - start:.1f} s")
    print(
        f"Peak memory: {peak_megabytes():.0f} MB, of which {before:.0f} MB came before"
    )
    terms = draw.choices(matcher.lexicon.dictionary.terms, k=TEXT_WORDS // 20)
    docs = [nlp.make_doc(f"{'and so the land ' * 4}of {term} .") for term in terms]
    start = time.perf_counter()
    found = sum(len(matcher(doc).spans[matcher.key]) for doc in docs)
    rate = sum(map(len, docs)) / (time.perf_counter() - start)
    print(f"Found {found:,} matches, at {rate:,.0f} words a second")


if __name__ == "__main__":
    main()
