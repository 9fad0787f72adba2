"""Keep a support set, and learn from episodes in which a batch is the query."""

import zlib
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from spacy_fewner.errors import InputError
from spacy_fewner.formats.files import replacing
from spacy_fewner.formats.versions import reading_saved
from spacy_fewner.model.head import Encoded
from spacy_fewner.model.passages import Text, group_passages
from spacy_fewner.supervision.sitner.negatives import sample_negatives

from ..rival import Rival, draw, owners

# Mentions of each label, and spans that are none, in an episode's support.
_SHOTS, _OUTSIDE = 4, 96
_OUTSIDE_KEPT = 1024


class EpisodicRival(Rival):
    """No weight belongs to a label, so all of them carry over from a `source` file.

    The support is encoded once: `words` are its vectors, and `spans` have `classes`.
    `origins` tells the text that each span is from.
    """

    words: Tensor
    spans: Tensor
    classes: Tensor
    origins: Tensor
    source: str | None = None

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        for name in ("words", "spans", "classes", "origins"):
            self.register_buffer(name, torch.empty(0))
        self.register_load_state_dict_pre_hook(_fit_buffers)

    def start(self, mentions: Encoded, labels: Tensor) -> None:
        if self.source:
            self.load_source(Path(self.source))
        texts, size = list(map(Text, mentions.texts)), len(mentions.vectors)
        firsts = torch.tensor([0, *mentions.lengths]).cumsum(0)
        every = torch.cat(
            [
                torch.from_numpy(passage.candidates) + firsts[passage.text]
                for group in group_passages(
                    texts, max_width=self.max_width, budget=size
                )
                for passage in group.passages
            ]
        ).to(labels.device)
        keys = [
            spans[:, 0] * (size + 1) + spans[:, 1] for spans in (every, mentions.spans)
        ]
        others = every[~torch.isin(*keys)]
        others = others[torch.randperm(len(others))[: 16 * _OUTSIDE_KEPT]]
        others = others[sample_negatives(others, mentions.spans, words=size)]
        others = others[torch.randperm(len(others))[:_OUTSIDE_KEPT]]
        self.words = self.states(mentions.vectors)
        self.spans = torch.cat([mentions.spans, others])
        self.classes = torch.cat([labels + 1, labels.new_zeros(len(others))])
        self.origins = _text_keys(mentions)[owners(mentions, self.spans)]

    def episode(self, query: Encoded, shots: int = _SHOTS) -> Tensor:
        """Rows of the support, from other texts than the query's where possible."""
        elsewhere = ~torch.isin(self.origins, _text_keys(query))
        rows = []
        for number in range(self.n_classes):
            members = self.classes == number
            pool = members & elsewhere if (members & elsewhere).any() else members
            rows.append(draw(pool, shots if number else _OUTSIDE))
        return torch.cat(rows)

    def save_source(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_bytes(safetensors.torch.save(dict(self.named_parameters())))

    @torch.no_grad()
    def load_source(self, path: Path) -> None:
        with reading_saved(path):
            saved = safetensors.torch.load(path.read_bytes())
        for name, own in self.named_parameters():
            if name not in saved or saved[name].shape != own.shape:
                raise InputError(
                    f"{path} holds the weights of another method or encoder. Give the "
                    "file that the comparison wrote for this one."
                )
            own.copy_(saved[name])


def _text_keys(batch: Encoded) -> Tensor:
    joined = (" ".join(words).encode(errors="replace") for words in batch.texts)
    return batch.spans.new_tensor(list(map(zlib.crc32, joined)))


def _fit_buffers(
    head: EpisodicRival, state: dict[str, Tensor], prefix: str, *_: object
) -> None:
    """A support's size is known only from the saved one."""
    for name, buffer in list(head.named_buffers()):
        if name != "centre" and prefix + name in state:
            like = torch.empty_like(state[prefix + name], device=buffer.device)
            setattr(head, name, like)


def squared_distances(vectors: Tensor, others: Tensor) -> Tensor:
    """(vectors, others)."""
    lengths = vectors.square().sum(dim=1, keepdim=True) + others.square().sum(dim=1)
    return torch.addmm(lengths, vectors, others.T, alpha=-2)


def prototype_logits(
    query: Tensor, support: Tensor, classes: Tensor, count: int
) -> Tensor:
    """(query, count): minus the squared distance to each class's mean."""
    sizes = classes.bincount(minlength=count)
    sums = support.new_zeros(count, support.shape[1]).index_add(0, classes, support)
    means = sums / sizes.clamp(min=1)[:, None]
    return -squared_distances(query, means).masked_fill(sizes == 0, 1e4)


def neighbour_logits(
    query: Tensor, support: Tensor, classes: Tensor, count: int
) -> Tensor:
    """(query, count): minus the squared distance to each class's nearest member."""
    by_class = squared_distances(query, support[classes.argsort()]).split(
        classes.bincount(minlength=count).tolist(), dim=1
    )
    far = query.new_full((len(query),), 1e4)
    return -torch.stack([x.amin(1) if x.shape[1] else far for x in by_class], dim=1)
