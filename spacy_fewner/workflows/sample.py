"""Split a labelled corpus into a K-shot support set and the rest."""

from collections import Counter
from pathlib import Path

from ..components.corpus import read_examples
from ..errors import InputError
from ..formats.lines import format_suffix
from ..formats.reading import check_apart
from ..formats.writing import write_records
from ..supervision.shots import draw_shots
from ..supervision.splitting import EXCERPT_WORDS, split_record


def sample(
    corpus: Path, output: Path, rest: Path | None, *, shots: int, seed: int
) -> Counter[str]:
    """Write the support set, and return its mentions of each label."""
    for path in filter(None, [output, rest]):
        check_apart(corpus, path)
        if format_suffix(path) != ".jsonl":
            raise InputError(f"{path}: a sample is JSONL. End its name in .jsonl.")
    if rest and rest.resolve() == output.resolve():
        raise InputError(f"{output} is named twice. Give --rest a file of its own.")
    # A whole document would bring far more mentions than were asked for.
    excerpts = [
        excerpt
        for record in read_examples(corpus, spans_key="sc", partial=False)
        for excerpt in split_record(record, max_words=EXCERPT_WORDS)
    ]
    chosen = {index: excerpts[index] for index in draw_shots(excerpts, shots, seed)}
    write_records(output, chosen.values(), "jsonl")
    if rest:
        others = (x for index, x in enumerate(excerpts) if index not in chosen)
        write_records(rest, others, "jsonl")
    return Counter(span.label for record in chosen.values() for span in record.spans)
