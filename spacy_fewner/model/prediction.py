"""From texts to their nested spans."""

from collections.abc import Callable, Sequence

import numpy
import torch

from .decoding import ScoredSpan, drop_crossing
from .head import SpanHead
from .passages import Encode, Text, group_passages

_GROUP_WORDS = 4096


@torch.inference_mode()
def predict_spans(
    texts: Sequence[Text],
    encode: Encode,
    heads: Sequence[SpanHead],
    threshold_of: Callable[[str], float],
) -> list[list[ScoredSpan]]:
    """Find each text's spans, in reading order with outer ones first.

    Heads share the encoder's vectors, but are decoded apart: adding one changes
    nothing that the others find.
    """
    found: list[list[list[ScoredSpan]]] = [[[] for _ in heads] for _ in texts]
    max_width = max(head.max_width for head in heads)
    for group in group_passages(texts, max_width=max_width, budget=_GROUP_WORDS):
        vectors = encode(group)
        candidates = [passage.candidates for passage in group.passages]
        rows = torch.from_numpy(group.place(candidates)).to(vectors.device)
        spans = numpy.concatenate(candidates)
        owners = numpy.repeat(
            [passage.text for passage in group.passages], list(map(len, candidates))
        )
        for number, head in enumerate(heads):
            thresholds = vectors.new_tensor(list(map(threshold_of, head.labels)))
            hits, labels, scores = (
                tensor.tolist() for tensor in head.find(vectors, rows, thresholds)
            )
            for owner, (start, end), label, score in zip(
                owners[hits].tolist(), spans[hits].tolist(), labels, scores, strict=True
            ):
                if end - start <= head.max_width or texts[owner].suggested is not None:
                    span = ScoredSpan(start, end, head.labels[label], score)
                    found[owner][number].append(span)
    return [
        sorted(
            (
                span
                for head, spans in zip(heads, by_head, strict=True)
                for span in drop_crossing(spans, head.ruled_out)
            ),
            key=lambda span: (span.start, -span.end, -span.score),
        )
        for by_head in found
    ]
