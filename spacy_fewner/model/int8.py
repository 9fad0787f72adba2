"""Run an encoder of BERT's family in 8-bit integers, on ONNX Runtime."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy
import torch
from torch import Tensor

from .int8_graph import INPUT, Array, Graph

# Unless told so before it starts, ONNX Runtime reports on its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

# For a program that started it before we could.
onnxruntime.disable_telemetry_events()

# The model types that have BERT's layers, and whether their positions count from
# the padding piece.
_FAMILY = {"bert": False, "roberta": True, "xlm-roberta": True, "camembert": True}
# With this many batches for each thread, the threads need not share one.
_BATCHES_A_THREAD = 2


def can_run_in_int8(config: Any) -> bool:
    return (
        config.model_type in _FAMILY
        and config.hidden_act == "gelu"
        and not getattr(config, "is_decoder", False)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


class Int8Transformer:
    """Gives the states after each of `depths` layers. It is built, never saved."""

    def __init__(
        self, config: Any, tensors: Mapping[str, Tensor], depths: Sequence[int]
    ) -> None:
        weights = {name: x.detach().float().numpy() for name, x in tensors.items()}
        pieces, positions, segments = (
            weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        first = config.pad_token_id + 1 if _FAMILY[config.model_type] else 0
        self._pieces, self._positions = pieces, positions[first:] + segments[0]
        graph = Graph(
            weights,
            layers=config.num_hidden_layers,
            heads=config.num_attention_heads,
            epsilon=config.layer_norm_eps,
        )
        self._model, self._arrays = graph.serialize(depths), graph.arrays
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}

    def __call__(self, batches: Sequence[list[list[int]]]) -> list[list[Tensor]]:
        """Each batch's states, (rows, pieces, width). Its rows must be equally long."""
        threads = torch.get_num_threads()
        if threads == 1 or len(batches) < _BATCHES_A_THREAD * threads:
            return list(map(partial(self._run, self._session(threads)), batches))
        with ThreadPoolExecutor(threads) as pool:
            # Work in torch must wait for them all: its idle threads spin on the cores.
            return list(pool.map(partial(self._run, self._session(1)), batches))

    def _run(self, session: Any, rows: list[list[int]]) -> list[Tensor]:
        embeddings: Array = self._pieces[numpy.array(rows)]
        embeddings += self._positions[: len(rows[0])]
        return list(map(torch.from_numpy, session.run(None, {INPUT: embeddings})))

    def _session(self, threads: int) -> Any:
        if threads not in self._sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            # Its fused operators round whole batches alike, or are slower than ours.
            options.graph_optimization_level = (
                onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            )
            # Else its idle threads would keep the cores from torch's.
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.enable_mem_pattern = False
            values = map(
                onnxruntime.OrtValue.ortvalue_from_numpy, self._arrays.values()
            )
            options.add_external_initializers(list(self._arrays), list(values))
            self._sessions[threads] = onnxruntime.InferenceSession(
                self._model, options, providers=["CPUExecutionProvider"]
            )
        return self._sessions[threads]
