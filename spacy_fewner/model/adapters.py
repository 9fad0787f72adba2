"""Low-rank adapters (LoRA; Hu et al., 2022), through peft."""

import torch
from torch import nn

# The lowest layers hold little that is particular to a task, and leaving them
# alone ends the backward pass early.
_UNADAPTED_SHARE = 0.25


def add_adapters(transformer: nn.Module, *, rank: int) -> None:
    """Freeze the transformer and give its upper linear layers trainable adapters."""
    # Importing peft takes a second, which a loaded pipeline need not pay.
    from peft import LoraConfig, inject_adapter_in_model

    linear = [n for n, m in transformer.named_modules() if isinstance(m, nn.Linear)]
    adapted = linear[round(len(linear) * _UNADAPTED_SHARE) :]
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=adapted)
    inject_adapter_in_model(config, transformer)
    for name, parameter in transformer.named_parameters():
        if "lora_" in name:
            parameter.data = parameter.data.float()


def merged_weights(transformer: nn.Module) -> dict[str, torch.Tensor]:
    """The weights of a plain transformer that computes the same function."""
    weights = {
        name.replace(".base_layer.", "."): tensor
        for name, tensor in transformer.state_dict().items()
        if "lora_" not in name
    }
    for name, module in transformer.named_modules():
        if delta := getattr(module, "get_delta_weight", None):
            key = f"{name}.weight"
            weights[key] = weights[key].float() + delta("default").detach()
    return weights
