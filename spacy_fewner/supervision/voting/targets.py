"""Turn votes into span targets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import torch

from ..matched import Known, MatchedCorpus
from ..targets import Labelled, SpanTargets
from .segmentation import find_names
from .voter import Votes


def voted_targets(
    corpus: MatchedCorpus, votes: Votes, threshold: float, *, nested: bool
) -> list[SpanTargets]:
    """Each text's targets. With `nested`, matches within a name are taught too."""
    targets = [SpanTargets() for _ in corpus.texts]
    scores = votes.labels.log_softmax(1)
    starts = [known.start for known in corpus.known]
    for start, end in find_names(corpus, votes, threshold):
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        within = [known for known in corpus.known[first:last] if known.end <= end]
        own = scores[start:end].sum(dim=0)
        if within and within[0][:2] == (start, end):
            listed = [label in within[0].labels for label in corpus.labels]
            own = own.masked_fill(~torch.tensor(listed), -torch.inf)
        name = Labelled(start, end, corpus.labels[int(own.argmax())])
        text = bisect_right(corpus.edges, start) - 1
        offset = corpus.edges[text]
        targets[text].positive += [
            Labelled(span.start - offset, span.end - offset, span.label)
            for span in (name, *(_inner(name, within) if nested else ()))
        ]
    return targets


def _inner(name: Labelled, within: list[Known]) -> Iterator[Labelled]:
    """The matches that can only be another kind of name, and so are no mere part."""
    free = name.start
    for start, end, _, labels in within:
        is_other = len(labels) == 1 and name.label not in labels
        if is_other and start >= free and (start, end) != name[:2]:
            yield Labelled(start, end, min(labels))
            free = end
