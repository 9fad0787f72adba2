"""Source training: from corpora of other domains to a small file of weights."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from thinc.util import get_torch_default_device

from ..components.architectures import build_span_model
from ..components.corpus import read_examples
from ..errors import InputError
from ..formats.reading import check_apart
from ..model.encoder import WordEncoder
from ..model.source import SourceWeights
from ..supervision.alignment import align
from ..supervision.source.batches import SourceCorpus, plan_batches, plan_episodes
from ..supervision.source.learner import SourceLearner
from ..supervision.source.training import train_source
from ..supervision.splitting import EXCERPT_WORDS, split_record
from ..words import split_into_words, word_offsets
from .pipelines import use_device

_RANK = 32
# Part of the way back to the plain encoder suits other domains better.
_KEPT = 0.65


@dataclass(frozen=True)
class SourceOptions:
    """`partial` corpora leave some entities unmarked. `episodes` is (ways, shots)."""

    corpora: Sequence[Path]
    partial: Sequence[Path]
    words: int
    encoder: str | None = None
    episodes: tuple[int, int] | None = None
    seed: int = 0


def pretrain(options: SourceOptions, output: Path, *, gpu_id: int = -1) -> None:
    """Train and save. The same call again goes on from where one was interrupted."""
    if output.suffix != ".safetensors":
        raise InputError(f"{output}: the output's name must end in .safetensors.")
    corpora = _read_corpora(options, output)
    draw = random.Random(options.seed)
    if options.episodes:
        ways, shots = options.episodes
        steps = plan_episodes(corpora, options.words, draw, ways=ways, shots=shots)
    else:
        steps = plan_batches(corpora, options.words, draw)
    use_device(gpu_id)
    settings = build_span_model(
        rank=_RANK, tuning="lora", source=None, enrich=False
    ).settings
    assert settings
    settings = replace(settings, name=options.encoder or settings.name)
    torch.manual_seed(options.seed)
    encoder = WordEncoder.from_pretrained(settings, get_torch_default_device())
    learner = SourceLearner(encoder, corpora)
    job = hashlib.sha256(repr((settings, corpora, steps)).encode()).hexdigest()[:12]
    checkpoint = output.with_suffix(f".{job}.checkpoint")
    train_source(learner, steps, checkpoint, seed=options.seed)
    finder = learner.head.finder.state_dict()
    SourceWeights.of(encoder.transformer, finder, _KEPT).save(output)
    checkpoint.unlink(missing_ok=True)


def _read_corpora(options: SourceOptions, output: Path) -> list[SourceCorpus]:
    """Inputs that have the same labels, such as a corpus's splits, count as one."""
    corpora: dict[object, SourceCorpus] = {}
    problems = []
    for path in dict.fromkeys([*options.corpora, *options.partial]):
        check_apart(path, output)
        partial = path in options.partial
        records = read_examples(path, spans_key="sc", partial=partial)
        labels = frozenset(span.label for record in records for span in record.spans)
        corpus = corpora.setdefault((labels, partial), SourceCorpus([], []))
        for record in records:
            for excerpt in split_record(record, max_words=EXCERPT_WORDS):
                if words := word_offsets(excerpt.text):
                    alignment = align(excerpt, words)
                    corpus.texts.append(split_into_words(excerpt.text))
                    corpus.targets.append(alignment.targets)
                    problems += alignment.problems
    if problems:
        print(
            f"{len(problems):,} spans cannot be learnt in full, and `fewner check` "
            f"lists them. The first: {problems[0]}"
        )
    usable = [corpus for corpus in corpora.values() if corpus.labels]
    if not usable:
        raise InputError("There is nothing to learn from. Give labelled corpora.")
    for corpus in usable:
        print(f"{corpus.size():,} words with {', '.join(corpus.labels)}", flush=True)
    return usable
