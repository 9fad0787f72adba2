"""What annotates a batch of texts, in this process or in one of a cluster's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Self

from ..pipelines import load_pipeline
from ..predicting import predict_texts

# A span's start, end, label, score and identifier.
Found = tuple[int, int, str, float | None, str]
# A text's spans, or else why the model failed on it.
Outcome = Sequence[Found] | str


@dataclass(frozen=True)
class Job:
    """All that decides the spans of a text. `stamp` tells a retrained model."""

    model: str
    threshold: float | None = None
    label_thresholds: tuple[tuple[str, float], ...] = ()
    gpu_id: int = -1
    stamp: str = ""

    def on_processor(self) -> Self:
        return replace(self, gpu_id=-1)


class Worker:
    """The job's pipeline, loaded."""

    def __init__(self, job: Job) -> None:
        self.nlp, self.classifier = load_pipeline(job.model, job.gpu_id)
        self.classifier.label_thresholds.update(job.label_thresholds)
        if job.threshold is not None:
            self.classifier.threshold = job.threshold
        # A wrong setting must show now, and not as a fault of every document.
        self.nlp("")

    def stamped(self, job: Job) -> Job:
        """The job, for this very model, wherever a process may have started."""
        folder = self.nlp.path
        assert folder is not None
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        stamp = f"{version('spacy_fewner')} {stamps}"
        return replace(job, model=str(folder.resolve()), stamp=stamp)

    def __call__(self, texts: Sequence[str]) -> list[Outcome]:
        try:
            return [*self._find(texts)]
        except Exception as error:
            # If this fails too, the fault lies in no document, and the run must end.
            self._find(["a"])
            if len(texts) == 1:
                return [f"{type(error).__name__}: {error}"]
        half = len(texts) // 2
        return self(texts[:half]) + self(texts[half:])

    def _find(self, texts: Sequence[str]) -> list[list[Found]]:
        return [
            [(s.start, s.end, s.label, s.score, s.identifier) for s in spans]
            for spans in predict_texts(self.nlp, self.classifier.key, texts)
        ]
