"""The registered training logger."""

import sys
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language

from ..progress import progress_bar

_Callbacks = tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]


def create_logger() -> Callable[..., _Callbacks]:
    """A progress bar, and a line of scores whenever there is a dev set to score."""

    def start(
        nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
    ) -> _Callbacks:
        training = nlp.config.interpolate()["training"]
        # spaCy counts steps from zero and includes the last.
        steps = training["max_steps"] + 1 if training["max_steps"] else None
        bar = progress_bar("Training", "steps", total=steps)

        def log(info: dict[str, Any] | None) -> None:
            bar.update()
            if info is None:
                return
            scores = [
                f"{name} {100 * value:.1f}"
                for name in training["score_weights"]
                if isinstance(value := info["other_scores"].get(name), float)
            ]
            if scores:
                bar.write(f"Step {info['step']}, dev: {', '.join(scores)}")

        return log, bar.close

    return start
