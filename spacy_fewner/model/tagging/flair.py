"""Convert a Flair language model when training starts. Flair itself is not needed."""

import pickle
import zipfile
from collections import OrderedDict, defaultdict
from types import SimpleNamespace
from typing import Any

import torch

from ...errors import InputError
from .characters import CharacterModel


class _Fields:
    """Stands in for Flair's Dictionary, of which only the fields are wanted."""


# Flair saves a pickle, which could name any function. These are all that may be named.
_PERMITTED = {
    ("collections", "OrderedDict"): OrderedDict,
    ("collections", "defaultdict"): defaultdict,
    ("builtins", "int"): int,
    ("flair.data", "Dictionary"): _Fields,
    ("torch._utils", "_rebuild_tensor_v2"): torch._utils._rebuild_tensor_v2,
    ("torch", "FloatStorage"): torch.FloatStorage,
}


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _PERMITTED:
            raise pickle.UnpicklingError(f"it would run {module}.{name}")
        return _PERMITTED[module, name]


_DATA_ONLY = SimpleNamespace(
    __name__="pickle",
    Unpickler=_DataUnpickler,
    load=lambda file, **options: _DataUnpickler(file, **options).load(),
)


def read_flair_model(path: str, *, forwards: bool) -> CharacterModel:
    try:
        _refuse_torchscript(path)
        saved = torch.load(path, "cpu", _DATA_ONLY, weights_only=False)
        model = CharacterModel(
            [item.decode() for item in saved["dictionary"].idx2item],
            saved["embedding_size"],
            saved["hidden_size"],
            saved["nlayers"],
            saved["nout"],
        )
        model.load_state_dict(saved["state_dict"], strict=False)
        if missing := model.state_dict().keys() - saved["state_dict"].keys():
            raise KeyError(min(missing))
    except (
        pickle.UnpicklingError,
        OSError,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
    ) as error:
        raise InputError(
            f"{path}: cannot read it as a Flair language model ({error}). Give the "
            ".pt file of a character model with LSTM layers."
        ) from error
    if saved["is_forward_lm"] != forwards:
        raise InputError(f"{path}: it reads the other way. Swap the two models.")
    return model


def _refuse_torchscript(path: str) -> None:
    """torch would hand such an archive, code and all, to another loader."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if any(name.endswith("constants.pkl") for name in archive.namelist()):
                raise pickle.UnpicklingError("it holds TorchScript code")
