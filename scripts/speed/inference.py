"""Annotation by every contender, on the same texts and threads."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from spacy_fewner.formats.files import replacing
from spacy_fewner.model.precision import compute_dtype
from spacy_fewner.words import split_into_words

_DOCUMENTS = 2
_SINGLE_CALLS_SHARE = 0.25
_OURS = "fewner"


@dataclass(frozen=True)
class Contender:
    """A slow one reads only a `share` of the texts."""

    title: str
    system: str
    mode: str = ""
    share: float = 1.0

    @property
    def is_spacy(self) -> bool:
        return self.system in (_OURS, "spancat")


def contenders() -> Iterator[Contender]:
    yield Contender("spacy_fewner", _OURS, "auto")
    yield Contender("Its encoder alone", _OURS, "encoder")
    yield Contender("spacy_fewner in float32", _OURS, "float32")
    for size in (2, 8):
        yield Contender(f"spancat, batches of {size}", "spancat", str(size))
    yield Contender("GLiNER, int8, labels stored", "gliner", "int8-stored-labels")
    yield Contender("GLiNER, int8 on ONNX Runtime", "gliner", "onnx-int8", 0.5)
    if compute_dtype("auto", torch.device("cpu")) == torch.bfloat16:
        yield Contender("GLiNER, bfloat16", "gliner", "bfloat16", 0.5)
    yield Contender("GLiNER as it comes", "gliner", "plain", 0.25)
    yield Contender("SpanMarker", "span_marker", share=0.06)


@dataclass(frozen=True)
class Trials:
    """`models` are ours by their labels, most first. `peers` is the peers' Python."""

    work: Path
    peers: Path
    encoder: str
    models: dict[tuple[str, ...], Path]
    texts: list[str]

    def run(self, contender: Contender) -> dict[str, float]:
        """Words a second in each case, start-up in seconds, and memory in GB."""
        many, few = self.models
        texts = self.texts[: max(round(len(self.texts) * contender.share), _DOCUMENTS)]
        single = texts[: max(round(len(texts) * _SINGLE_CALLS_SHARE), 1)]
        documents = [" ".join(texts[i::_DOCUMENTS]) for i in range(_DOCUMENTS)]
        cases = {
            "sentences": [texts],
            "documents": [documents],
            "single calls": [[text] for text in single],
        }
        figures = self._time(contender, few, {"two labels": [texts]})
        return figures | self._time(contender, many, cases)

    def _time(
        self,
        contender: Contender,
        labels: tuple[str, ...],
        cases: dict[str, list[list[str]]],
    ) -> dict[str, float]:
        folder = self._prepared(contender, labels)
        figures = self._call(
            contender, folder, labels, mode=contender.mode, cases=cases
        )
        for case, calls in cases.items():
            words = sum(len(split_into_words(t)) for texts in calls for t in texts)
            figures[case] = words / figures[case]
        return figures

    def _prepared(self, contender: Contender, labels: tuple[str, ...]) -> Path:
        if contender.system == _OURS:
            return self.models[labels]
        # GLiNER is given its labels with each call.
        count = "" if contender.system == "gliner" else len(labels)
        folder = self.work / f"{contender.system}{count}"
        if not folder.exists():
            with replacing(folder) as draft:
                self._call(contender, draft, labels, encoder=self.encoder)
        return folder

    def _call(
        self, contender: Contender, folder: Path, labels: tuple[str, ...], **task: Any
    ) -> dict[str, float]:
        task |= {
            "module": "pipelines" if contender.is_spacy else "peers",
            "system": contender.system,
            "folder": str(folder),
            "labels": labels,
            "started": time.time(),
        }
        run = subprocess.run(
            [sys.executable if contender.is_spacy else self.peers, "-m", "speed.trial"],
            input=json.dumps(task),
            cwd=Path(__file__).parent.parent,
            env=os.environ
            | {
                "OMP_NUM_THREADS": str(torch.get_num_threads()),
                "ORT_DISABLE_TELEMETRY": "1",
            },
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode:
            sys.exit(f"{contender.title} failed:\n{run.stderr}")
        figures: dict[str, float] = json.loads(run.stdout.splitlines()[-1])
        return figures
