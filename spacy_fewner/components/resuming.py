"""Let a loop of training steps go on from where an earlier run was stopped."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from time import monotonic
from typing import Any

import torch
from spacy.training import Example
from thinc.api import Model, Optimizer, PyTorchShim, get_current_ops, xp2torch
from thinc.util import get_torch_default_device
from torch import Tensor

from ..model.sitner_head import SitnerHead
from ..supervision.checkpoints import Checkpoint
from .torch_model import TorchModel

_SECONDS_BETWEEN = 20.0
# Large checkpoints come more rarely, so that they take about this share of the time.
_SAVING_SHARE = 0.02
_MOMENTS = ("mom1", "mom2", "averages")


class ResumableSteps:
    """The loop runs as ever, but a step that was taken before gets an empty batch.

    Batches and schedules thus come out as in an unbroken run. The first step is always
    taken, since it makes the adapters. `notes` are the loop's own, and are kept too.
    """

    def __init__(
        self, stage: str, models: Iterable[Model[Any, Any]], optimizer: Optimizer
    ) -> None:
        nodes = [node for model in models for node in model.walk()]
        self._owners: list[Any] = [x for node in nodes for x in (node, *node.shims)]
        self._optimizer = optimizer
        self._checkpoint = Checkpoint(stage)
        self._earlier = self._checkpoint.peek() or {"steps": 0, "notes": []}
        self.notes: list[Any] = self._earlier["notes"]
        self._taken, self._saved = 0, self._earlier["steps"]
        self._due = monotonic() + _SECONDS_BETWEEN
        if self._saved:
            print(f"Resuming the {stage} after step {self._saved:,}.", flush=True)

    @property
    def is_catching_up(self) -> bool:
        return bool(self._taken < self._earlier["steps"])

    def through(self, batches: Iterable[list[Example]]) -> Iterator[list[Example]]:
        """For a loop that takes one step with each batch, until there are none."""
        for batch in batches:
            yield self.admit(batch)
            self.count_step()
        self.save()

    def admit(self, batch: list[Example]) -> list[Example]:
        return [] if self._taken and self.is_catching_up else batch

    def count_step(self) -> None:
        self._taken += 1
        if self._taken == self._earlier["steps"]:
            self._restore()
        elif self.is_catching_up and self._taken == 1:
            # Thinc's wrapper leaves zeros, with which it would go on optimizing.
            for owner in self._owners:
                for weights in _torch_weights(owner).values():
                    weights.grad = None
        elif monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        if self._taken <= self._saved or self._checkpoint.path is None:
            return
        start, optimizer = monotonic(), self._optimizer
        places = {owner.id: place for place, owner in enumerate(self._owners)}
        tensors = {
            f"weights {place} {name}": weights
            for place, owner in enumerate(self._owners)
            for name, weights in _weights(owner).items()
        }
        for kind in _MOMENTS:
            for (owner, name), array in (getattr(optimizer, kind) or {}).items():
                tensors[f"{kind} {places[owner]} {name}"] = xp2torch(array)
        updates = [(places[x], name, n) for (x, name), n in optimizer.nr_update.items()]
        data = {"steps": self._taken, "updates": updates, "notes": self.notes}
        data["members"] = [list(members) for members in self._members()]
        for place, members in enumerate(self._members()):
            if members:
                tensors[f"members {place} all"] = torch.stack([*members.values()])
        self._checkpoint.save(data, tensors)
        self._saved, now = self._taken, monotonic()
        self._due = now + max(_SECONDS_BETWEEN, (now - start) / _SAVING_SHARE)

    @torch.no_grad()
    def _restore(self) -> None:
        ops: Any = get_current_ops()
        optimizer = self._optimizer
        own = [_torch_weights(owner) for owner in self._owners]
        for key, saved in self._checkpoint.load().items():
            kind, place, name = key.split(" ", 2)
            if kind == "members":
                members, keys = self._members()[int(place)], self._earlier[kind]
                rows = saved.to(get_torch_default_device())
                members.clear()
                members.update(zip(map(tuple, keys[int(place)]), rows, strict=True))
                continue
            owner = self._owners[int(place)]
            if kind != "weights":
                getattr(optimizer, kind)[owner.id, name] = ops.asarray(saved.numpy())
            elif name in own[int(place)]:
                # Not a copy into it, since a buffer may have grown.
                weights = own[int(place)][name]
                weights.data = saved.to(weights.device)
            else:
                owner.set_param(name, owner.ops.asarray(saved.numpy()))
        for place, name, count in self._earlier["updates"]:
            optimizer.nr_update[self._owners[place].id, name] = count

    def _members(self) -> list[dict[Hashable, Tensor]]:
        """The recent vectors of each class, from which SiTNER sets its prototypes."""
        models = (owner for owner in self._owners if isinstance(owner, TorchModel))
        modules = (module for model in models for module in model.network.modules())
        return [own for x in modules if isinstance(x, SitnerHead) for own in x.members]


def _weights(owner: Any) -> dict[str, Tensor]:
    names = owner.param_names if isinstance(owner, Model) else ()
    arrays = {x: xp2torch(owner.get_param(x)) for x in names if owner.has_param(x)}
    return arrays | _torch_weights(owner)


def _torch_weights(owner: Any) -> dict[str, Tensor]:
    """Those that training changes. A frozen encoder is simply loaded again."""
    module = owner.network if isinstance(owner, TorchModel) else None
    if isinstance(owner, PyTorchShim):
        module = owner._model
    if module is None:
        return {}
    tuned = (pair for pair in module.named_parameters() if pair[1].requires_grad)
    return dict(chain(tuned, module.named_buffers()))
