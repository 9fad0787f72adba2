"""Judge voters with no gold label, by whether they find terms that were held out."""

from collections import Counter
from typing import NamedTuple

import torch
from torch import Tensor

from ..matched import MatchedCorpus

FOLDS = 4

_THRESHOLDS = torch.arange(-8, 6, 0.1)
_CURVE_SMOOTHING = 11
_RELIABLE_RECALL = 0.3
_PLATEAU = 0.96
_DOUBTED_TERMS = 10


class Judgement(NamedTuple):
    """The best threshold, its quality, and the share of name words that match."""

    threshold: float
    quality: float
    coverage: float


def hold_out(corpus: MatchedCorpus) -> Tensor:
    """(voters, words): the words whose term a voter is not told of.

    Whole terms are held out, since that is how a dictionary is incomplete.
    """
    terms = sorted(corpus.term_counts())
    order = torch.randperm(len(terms)).tolist()
    fold_of = {term: place % FOLDS for term, place in zip(terms, order, strict=True)}
    folds = corpus.per_word([fold_of[name.term] for name in corpus.outer], -1)
    return torch.stack([folds == fold for fold in range(FOLDS)])


def judge(scores: Tensor, held_out: Tensor, weights: Tensor) -> Judgement:
    """Find where recall² / words chosen peaks, as F1 does (Lee and Liu, 2003)."""
    is_matched = held_out.any(dim=0)
    matched = weights[is_matched].sum()
    spies = (scores * held_out).sum(dim=0)
    recall = _weight_above(spies[is_matched], weights[is_matched]) / matched
    unmatched = torch.stack(
        [_weight_above(own[~is_matched], weights[~is_matched]) for own in scores]
    ).mean(dim=0)
    curve = recall**2 * matched / (unmatched + recall * matched).clamp(min=1e-9)
    curve = torch.avg_pool1d(
        curve[None], _CURVE_SMOOTHING, 1, _CURVE_SMOOTHING // 2, False, False
    )[0]
    # False alarms only add to this count of the missing names, so its least is best.
    reliable = recall >= min(_RELIABLE_RECALL, float(recall.max()))
    missing = (unmatched / recall.clamp(min=1e-9))[reliable].min()
    coverage = float(matched / (matched + missing))
    # The peak is flat, so its middle is steadier than its highest point.
    threshold = _THRESHOLDS[curve >= _PLATEAU * curve.max()].mean()
    return Judgement(float(threshold), float(curve.max()), coverage)


def doubted_terms(
    corpus: MatchedCorpus, scores: Tensor, held_out: Tensor, threshold: float
) -> list[str]:
    """The terms that fall furthest short, over all their matches, when held out."""
    spies = (scores * held_out).sum(dim=0).tolist()
    shortfall: Counter[str] = Counter()
    for start, end, term, _ in corpus.outer:
        shortfall[term] += round(threshold - max(spies[start:end]))
    return [term for term, _ in (+shortfall).most_common(_DOUBTED_TERMS)]


def _weight_above(scores: Tensor, weights: Tensor) -> Tensor:
    bins = torch.bucketize(scores, _THRESHOLDS)
    totals = torch.bincount(bins, weights, minlength=len(_THRESHOLDS) + 1)
    return totals.flip(0).cumsum(0).flip(0)[1:]
