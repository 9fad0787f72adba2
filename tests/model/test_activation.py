import torch

from spacy_fewner.model.activation import gelu


def test_it_equals_torch_s_without_reaching_its_kernel():
    inputs = torch.linspace(-8, 8, 999).view(3, -1)
    with torch.profiler.profile() as profile:
        outputs = gelu(inputs)
    torch.testing.assert_close(outputs, torch.nn.functional.gelu(inputs))
    assert "aten::gelu" not in {event.name for event in profile.events()}
