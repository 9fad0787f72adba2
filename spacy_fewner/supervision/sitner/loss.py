"""Train SiTNER's classifier, and keep its prototypes at the means of their classes."""

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ...model.sitner_head import TEMPERATURE, SitnerHead
from ..loss import Judged
from .margins import class_means, decision_margins, margin_loss
from .negatives import sample_negatives

_MENTIONS_KEPT = 64
_NEGATIVES_KEPT = 512


def sitner_loss(
    head: SitnerHead, vectors: Tensor, judged: Judged, *, words: Sequence[str]
) -> Tensor:
    """As `span_loss`, but only spans whose class is certain take part."""
    spans, allowed, label_weights, weights = judged
    is_certain, classes = allowed.sum(dim=1) == 1, judged.classes
    entities = (is_certain & (classes > 0)).nonzero().squeeze(1)
    others = (is_certain & (classes == 0)).nonzero().squeeze(1)
    sampled = sample_negatives(spans[others], spans[entities], words=len(vectors))
    rows = torch.cat([entities, others[sampled]])
    own, classes = head.candidate_vectors(vectors, spans[rows]), classes[rows]
    cosines = own @ head.prototypes.T
    # The paper's loss vanishes outside all other margins, so cross-entropy joins it.
    losses = functional.cross_entropy(cosines / TEMPERATURE, classes, reduction="none")
    losses = losses + head.margin_weight * margin_loss(cosines, classes, head.margins)
    # A mention is known by its words and neighbours, so a repeat replaces it.
    keys = [tuple(words[max(a - 1, 0) : b + 1]) for a, b in spans[rows].tolist()]
    # Prototypes that followed the gates of their mentions would drift into O's.
    members = [head.span_vectors(vectors, spans[entities]), own[len(entities) :]]
    remember(head, keys, torch.cat(members).detach(), classes)
    return losses @ (weights * label_weights)[rows]


def remember(
    head: SitnerHead, keys: Sequence[Hashable], vectors: Tensor, classes: Tensor
) -> None:
    """Set prototypes and margins from the latest vectors of each class's spans.

    Encoding the whole support set for them at every step would cost far more.
    """
    for key, vector, number in zip(keys, vectors, classes.tolist(), strict=True):
        members = head.members[number]
        members.pop(key, None)
        members[key] = vector.clone()
        if len(members) > (_MENTIONS_KEPT if number else _NEGATIVES_KEPT):
            del members[next(iter(members))]
    sizes = torch.tensor(list(map(len, head.members)), device=vectors.device)
    if sizes.any():
        vectors = torch.stack([v for members in head.members for v in members.values()])
        known = vectors, torch.repeat_interleave(sizes), len(sizes)
        head.prototypes = class_means(*known).where(sizes[:, None] > 0, head.prototypes)
        head.margins = decision_margins(*known)
