"""Turn votes into span targets."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

import torch

from ..matched import Known, MatchedCorpus
from ..targets import Labelled, SpanTargets
from .segmentation import find_names
from .voter import Votes

# A linking word joins the parts of names, and opens less than this share of them.
_LINK_OPENS = 0.2


def voted_targets(
    corpus: MatchedCorpus, votes: Votes, threshold: float, *, nested: bool
) -> list[SpanTargets]:
    """Each text's targets. With `nested`, matches within a name are taught too."""
    scores = votes.labels.log_softmax(1)
    starts = [known.start for known in corpus.known]
    names: dict[Labelled, list[Known]] = {}
    for start, end in find_names(corpus, votes, threshold):
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        within = [known for known in corpus.known[first:last] if known.end <= end]
        own = scores[start:end].sum(dim=0)
        if within and within[0][:2] == (start, end):
            listed = [label in within[0].labels for label in corpus.labels]
            own = own.masked_fill(~torch.tensor(listed), -torch.inf)
        names[Labelled(start, end, corpus.labels[int(own.argmax())])] = within
    targets = [SpanTargets() for _ in corpus.texts]
    for start, end, label, _ in [*names, *(_inner(corpus, names) if nested else ())]:
        text = bisect_right(corpus.edges, start) - 1
        offset = corpus.edges[text]
        targets[text].positive.append(Labelled(start - offset, end - offset, label))
    return targets


def _inner(
    corpus: MatchedCorpus, names: dict[Labelled, list[Known]]
) -> Iterator[Labelled]:
    """The matches that are names in their own right within a longer one.

    Such a match follows a linking word, as in "John of Ghent", or its term mostly
    stands alone. The saint in "Saint Martin", a place, does neither.
    """
    forms = [word.lower() for word in corpus.words]
    opening = Counter(forms[name.start] for name in names)
    in_names = Counter(form for start, end, *_ in names for form in forms[start:end])
    matched = Counter(known.term for known in corpus.known)
    alone = Counter(k.term for n, ks in names.items() for k in ks if k[:2] == n[:2])
    for name, within in names.items():
        free = name.start
        for start, end, term, labels in within:
            is_other = len(labels) == 1 and name.label not in labels
            if not is_other or start < free or (start, end) == name[:2]:
                continue
            link = forms[start - 1] if start > name.start else ""
            is_linked = link.isalpha() and opening[link] < _LINK_OPENS * in_names[link]
            if is_linked or 2 * alone[term] > matched[term]:
                yield Labelled(start, end, min(labels))
                free = end
