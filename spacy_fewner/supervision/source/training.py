"""The loop of source training, which can stop and resume at any checkpoint."""

import math
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from ...formats.files import replacing
from ...formats.versions import reading_saved
from ...progress import progress_bar
from .batches import Step
from .learner import SourceLearner

_LEARN_RATE = 1e-3
_WARM_UP = 0.03
_CHECKPOINT_STEPS = 50
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def train_source(
    learner: SourceLearner, steps: Sequence[Step], checkpoint: Path, *, seed: int
) -> None:
    """Take the steps that `checkpoint` does not hold yet, and keep it up to date."""
    tuned = {n: p for n, p in learner.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(tuned.values(), _LEARN_RATE)
    state = {**tuned, "centres": learner.centres}
    done = _resume(checkpoint, state, optimizer) if checkpoint.exists() else 0
    if done:
        print(f"Resuming after step {done:,} of {len(steps):,}.", flush=True)
    warm_up = math.ceil(_WARM_UP * len(steps))
    with progress_bar("Source training", "steps", total=len(steps) - done) as bar:
        for number in range(done, len(steps)):
            # A seed for each step makes a resumed run equal to an unbroken one.
            torch.manual_seed(seed + number)
            share = min((number + 1) / warm_up, 1 - number / len(steps))
            optimizer.param_groups[0]["lr"] = _LEARN_RATE * share
            loss = learner.loss(steps[number])
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            bar.set_postfix(loss=loss.item(), refresh=False)
            bar.update()
            if (number + 1) % _CHECKPOINT_STEPS == 0:
                _save(checkpoint, state, optimizer, number + 1)


def _save(
    path: Path, state: dict[str, Tensor], optimizer: torch.optim.Optimizer, done: int
) -> None:
    tensors = {"done": torch.tensor(done), **state}
    for name, tensor in state.items():
        moments = optimizer.state.get(tensor, {})
        tensors |= {f"{name}:{kind}": value for kind, value in moments.items()}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors))


@torch.no_grad()
def _resume(
    path: Path, state: dict[str, Tensor], optimizer: torch.optim.Optimizer
) -> int:
    with reading_saved(path):
        saved = safetensors.torch.load(path.read_bytes())
        for name, tensor in state.items():
            tensor.copy_(saved[name])
            if f"{name}:step" in saved:
                optimizer.state[tensor] = {k: saved[f"{name}:{k}"] for k in _MOMENTS}
        # This moves the moments to the device of their weights.
        optimizer.load_state_dict(optimizer.state_dict())
        return int(saved["done"])
