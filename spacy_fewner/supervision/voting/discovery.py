"""From matches to span targets: the voters, and all that they estimate."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import torch
from torch import Tensor

from ...errors import InputError
from ..matched import Known, MatchedCorpus
from .features import WordFeatures
from .held_out import Judgement, doubted_terms, hold_out, judge
from .segmentation import find_names
from .voter import Voter, Votes

_ROUND_STEPS = 120
_MAX_ROUNDS = 5
_WORTHWHILE_GAIN = 1.02
# Together, the matched words weigh this much of what all the others do.
_BALANCE = 0.6
_PRIOR_ITERATIONS = 20
_FULL_COVERAGE = 0.8
_VARIANT_LENIENCE = 3.0
_TRUST = 4.0


@dataclass(frozen=True)
class Settings:
    """What is estimated unless it is given. docs/dictionaries.md describes each."""

    priors: dict[str, float] = field(default_factory=dict)
    positive_weight: float | None = None
    threshold: float | None = None
    steps: int | None = None
    coverage: float | None = None

    def __post_init__(self) -> None:
        shares = self.priors.values()
        if sum(shares) >= 1 or any(share <= 0 for share in shares):
            raise InputError(
                f"The priors are {self.priors}. Give each label's share of all words: "
                "above 0, and together below 1."
            )
        if self.coverage is not None and not 0 < self.coverage <= 1:
            raise InputError(f"The coverage is {self.coverage}. Give a share up to 1.")
        if any(x is not None and x <= 0 for x in (self.positive_weight, self.steps)):
            raise InputError(
                "pu_trainer's positive_weight and steps must be above 0. "
                "Leave them null to have them estimated."
            )

    def check_labels(self, labels: list[str]) -> None:
        if unknown := sorted(self.priors.keys() - labels):
            raise InputError(
                f"A prior is set for {unknown}, but the labels that match are "
                f"{labels}. Correct the spelling."
            )


@dataclass(frozen=True)
class Discovery:
    """The votes on each word, and the settings that were used or estimated."""

    corpus: MatchedCorpus
    votes: Votes
    threshold: float
    given_priors: dict[str, float]
    positive_weight: float
    steps: int
    coverage: float
    doubted: list[str]

    @cached_property
    def priors(self) -> dict[str, float]:
        """Each label's share of the words. Counting takes a pass over the corpus."""
        return self.given_priors or _label_shares(
            self.corpus, self.votes, self.threshold
        )

    def describe(self) -> str:
        priors = ", ".join(f"{label} {p:.4f}" for label, p in self.priors.items())
        doubted = ", ".join(map(repr, self.doubted)) or "none"
        return (
            f"Terms that least look like names (exclude any that is none): {doubted}\n"
            "Settings (override one with --set components.pu_trainer.NAME=VALUE):\n"
            f"  coverage: {self.coverage:.2f} of the names seem to be listed\n"
            f"  priors: {priors}\n"
            f"  positive_weight: {self.positive_weight:.1f}\n"
            f"  threshold: {self.threshold:.1f}\n"
            f"  steps: {self.steps}"
        )


def discover(
    corpus: MatchedCorpus,
    vectors: Tensor,
    given: Settings,
    near_matches: Callable[[], list[Known]] = list,
) -> Discovery:
    """Vote, and vote again with the near matches that the first vote finds likely.

    Spelling variants help a small dictionary much, but most of those that a full one
    would add are common words.
    """
    features = WordFeatures(corpus, vectors)
    found = _vote(corpus, features, given)
    if found.coverage > _FULL_COVERAGE:
        return found
    least = found.threshold - _VARIANT_LENIENCE * (1 - found.coverage)
    scores = found.votes.inside
    variants = [x for x in near_matches() if scores[x.start : x.end].mean() > least]
    if not variants:
        return found
    # These names are numbered through all texts already, as the first text's are.
    corpus = MatchedCorpus(corpus.texts, [corpus.known + variants])
    return _vote(corpus, features, replace(given, coverage=found.coverage))


def _vote(corpus: MatchedCorpus, features: WordFeatures, given: Settings) -> Discovery:
    """Train voters until they stop getting better at the terms that they lack."""
    held_out = hold_out(corpus)
    matched = int(corpus.is_matched.sum())
    weight = given.positive_weight or _BALANCE * (len(corpus.words) - matched) / matched
    plain, spelling = (
        [
            Voter(corpus, features, own, reads_spelling=reads, positive_weight=weight)
            for own in held_out
        ]
        for reads in (False, True)
    )
    # Frequent words would otherwise decide everything.
    rarity = features.form_counts[features.forms] ** -0.5
    best: tuple[Tensor, Judgement, int] | None = None
    for rounds in range(1, 2 if given.steps else _MAX_ROUNDS + 1):
        steps = given.steps or _ROUND_STEPS
        for voter in (*plain, *spelling):
            voter.learn(steps)
        logits = torch.stack(
            [(a.vote() + b.vote()) / 2 for a, b in zip(plain, spelling, strict=True)]
        )
        judgement = judge(logits[:, :, 0], held_out, rarity)
        if best and judgement.quality <= _WORTHWHILE_GAIN * best[1].quality:
            break
        best = logits, judgement, rounds * steps
    assert best
    logits, judgement, steps = best
    doubted = doubted_terms(corpus, logits[:, :, 0], held_out, judgement.threshold)
    logits = logits.mean(dim=0)
    votes = Votes(logits[:, 0], logits[:, 1], logits[:, 2], logits[:, 3:])
    coverage = given.coverage or judgement.coverage
    trust = _trust(coverage)
    votes = votes._replace(
        first=votes.first + trust * (corpus.is_matched & corpus.is_first),
        last=votes.last + trust * (corpus.is_matched & corpus.is_last),
    )
    threshold = judgement.threshold + trust
    priors = {}
    if given.priors:
        priors = _label_shares(corpus, votes, threshold) | given.priors
        votes, threshold = _meet_priors(corpus, votes, priors)
    if given.threshold is not None:
        threshold = given.threshold
    return Discovery(corpus, votes, threshold, priors, weight, steps, coverage, doubted)


def _trust(coverage: float) -> float:
    """Log odds that a match is a whole name, and that an unmatched word is in none.

    Once few names are missing, nearly all that the voters would add is wrong.
    """
    return _TRUST * max(
        0.0, float(torch.logit(torch.tensor(float(coverage)), 0.01)) - 1
    )


def _label_shares(
    corpus: MatchedCorpus, votes: Votes, threshold: float
) -> dict[str, float]:
    names = find_names(corpus, votes, threshold)
    inside = [word for start, end in names for word in range(start, end)]
    shares = votes.labels[inside].softmax(1).sum(0) / len(corpus.words)
    return dict(zip(corpus.labels, shares.tolist(), strict=True))


def _meet_priors(
    corpus: MatchedCorpus, votes: Votes, priors: dict[str, float]
) -> tuple[Votes, float]:
    """The label scores and threshold that give each label its share of the words."""
    wanted = torch.tensor([priors[label] for label in corpus.labels])
    count = min(
        max(1, round(float(wanted.sum()) * len(corpus.words))), len(votes.first)
    )
    likeliest = votes.inside.topk(count)
    shift = torch.zeros_like(wanted)
    for _ in range(_PRIOR_ITERATIONS):
        shares = (votes.labels[likeliest.indices] + shift).softmax(1).mean(0)
        shift += (wanted / wanted.sum() / shares.clamp(min=1e-6)).log()
    return votes._replace(labels=votes.labels + shift), float(likeliest.values[-1])
