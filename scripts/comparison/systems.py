"""What is compared: a recipe for each row, and what puts it on equal terms."""

from typing import NamedTuple

from rivals.few_shot.episodes import EpisodicRival
from rivals.recipes import FROM_DICTIONARY, FROM_EXAMPLES

from spacy_fewner.components.factories import CLASSIFIER

MODEL = f"components.{CLASSIFIER}.model"
DEFAULT, MATCHING, STACKED = "default", "matching", "stacked"

_FROZEN = f"{MODEL}.tuning=frozen"
_SITNER = (
    f"{MODEL}.enrich=true",
    "vars.reference_words=1000",
    "training.batcher.words=192",
)


class System(NamedTuple):
    """`is_episodic` asks for source training, and `reads_texts` for raw text."""

    recipe: str
    overrides: tuple[str, ...] = ()
    is_episodic: bool = False
    reads_texts: bool = False


def from_examples(names: list[str]) -> dict[str, System]:
    """The methods with these names, or else all. Any other name is a recipe."""
    known = {
        DEFAULT: System("few-shot", (_FROZEN,)),
        "default+texts": System("self-training", (_FROZEN,), reads_texts=True),
        "sitner": System("sitner", (_FROZEN, *_SITNER)),
        "sitner+texts": System("sitner", (_FROZEN, _SITNER[0]), reads_texts=True),
    } | {
        name: System(name, is_episodic=issubclass(method, EpisodicRival))
        for name, (method, _) in FROM_EXAMPLES.items()
    }
    return {x: known.get(x, System(x, (_FROZEN,))) for x in names} or known


def from_dictionary(names: list[str]) -> dict[str, System]:
    """As `from_examples`."""
    known = {
        DEFAULT: System("dictionary"),
        MATCHING: System(""),
        **{name: System(name) for name in FROM_DICTIONARY},
        STACKED: System(STACKED),
    }
    return {name: known.get(name, System(name)) for name in names} or known
