"""From texts to their nested spans."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy
import torch

from .decoding import ScoredSpan
from .head import Encoded, Head
from .passages import Encode, Text, group_passages
from .precision import batch_pieces

_GROUP_WORDS = 4096


class Hit(NamedTuple):
    """A span that passed its threshold, with `Found`'s share for its label."""

    text: int
    head: int
    span: ScoredSpan
    share: float


def predict_spans(
    texts: Sequence[Text],
    encode: Encode,
    heads: Sequence[Head],
    threshold_of: Callable[[str], float],
) -> list[list[ScoredSpan]]:
    """Find each text's spans, in reading order with outer ones first.

    Heads share the encoder's vectors, but are decoded apart: adding one changes
    nothing that the others find.
    """
    found: list[list[list[ScoredSpan]]] = [[[] for _ in heads] for _ in texts]
    for hit in find_hits(texts, encode, heads, threshold_of):
        found[hit.text][hit.head].append(hit.span)
    return [
        sorted(
            (
                span
                for head, spans in zip(heads, by_head, strict=True)
                for span in head.decode(spans)
            ),
            key=lambda span: (span.start, -span.end, -span.score),
        )
        for by_head in found
    ]


@torch.inference_mode()
def find_hits(
    texts: Sequence[Text],
    encode: Encode,
    heads: Sequence[Head],
    threshold_of: Callable[[str], float],
) -> Iterator[Hit]:
    """Every span that reaches its threshold, whether or not it clashes with others."""
    max_width = max(head.max_width for head in heads)
    # A word is about two pieces, and a group has to fill a GPU's batch.
    budget = max(_GROUP_WORDS, batch_pieces(heads[0].centre.device) // 2)
    for group in group_passages(texts, max_width=max_width, budget=budget):
        vectors = encode(group)
        candidates = [passage.candidates for passage in group.passages]
        rows = torch.from_numpy(group.place(candidates)).to(vectors.device)
        encoded = Encoded([passage.words for passage in group.passages], vectors, rows)
        spans = numpy.concatenate(candidates)
        owners = numpy.repeat(
            [passage.text for passage in group.passages], list(map(len, candidates))
        )
        for number, head in enumerate(heads):
            thresholds = vectors.new_tensor(list(map(threshold_of, head.labels)))
            hits, *columns = (x.tolist() for x in head.find(encoded, thresholds))
            for owner, (start, end), label, score, share in zip(
                owners[hits].tolist(), spans[hits].tolist(), *columns, strict=True
            ):
                if end - start <= head.max_width or texts[owner].suggested is not None:
                    span = ScoredSpan(start, end, head.labels[label], score)
                    yield Hit(owner, number, span, share)
