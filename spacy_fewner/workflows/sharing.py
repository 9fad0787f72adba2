"""A pipeline as it is passed on: with a card, and with no path or training word."""

from collections.abc import Callable
from copy import copy, deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.vocab import Vocab

from ..components.factories import AUGMENTER, CLASSIFIER, MATCHER, PU_TRAINER
from .card.facts import KEY, WEIGHT_SETTINGS, note_training, without_folder
from .card.page import format_card, licence_of

_NEED_NO_STRINGS = {CLASSIFIER, MATCHER, PU_TRAINER, AUGMENTER}
_NEED_NO_STRINGS |= {"transformer", "tok2vec", "doc_cleaner"}


def shareable(nlp: Language) -> Language:
    """A view of the pipeline to save. Training can go on with the pipeline itself."""
    view = copy(nlp)
    view.meta, view.config = deepcopy(nlp.meta), nlp.config.copy()
    view._pipe_configs = deepcopy(nlp._pipe_configs)
    _drop_paths(view)
    # The vocabulary lists every word of the training text. Static vectors and other
    # components may rely on that, but ours do not.
    has_words = bool(nlp.vocab.vectors.size) or not _NEED_NO_STRINGS.issuperset(
        nlp.pipe_factories.values()
    )
    if not has_words:
        view.vocab = Vocab(lookups=nlp.vocab.lookups)
    meta = view.meta
    # Left alone, `spacy package` would pin this very minor version.
    others = [r for r in meta.get("requirements", []) if "fewner" not in r]
    meta["requirements"] = [*others, f"spacy_fewner>={version('spacy_fewner')}"]
    meta["description"] = meta["description"] or "Finds nested entities."
    meta["license"] = meta["license"] or licence_of(view)
    # `spacy package` puts the notes in the card that it makes for a folder with none.
    meta["notes"] = format_card(view, has_words=has_words)
    return view


def create_sharing_callback() -> Callable[[Language], Language]:
    """For `training.before_to_disk`, so that `spacy train` saves what `fewner` does."""

    def share(nlp: Language) -> Language:
        if KEY not in nlp.meta:
            note_training(nlp)
        return shareable(nlp)

    return share


def _drop_paths(nlp: Language) -> None:
    """Only training reads these. Another library's component may need its own."""
    config = nlp.config
    config["paths"].update(dict.fromkeys(config["paths"]))
    for section in (config["corpora"], config["initialize"]):
        _drop_folders(section)
    for name, factory in nlp.pipe_factories.items():
        if factory in (CLASSIFIER, "transformer"):
            settings = nlp.get_pipe_config(name)["model"]
            for key in filter(settings.get, WEIGHT_SETTINGS):
                settings[key] = without_folder(settings[key])
        if factory == "transformer":
            # spacy-transformers also saves the place that its model was loaded from.
            model = nlp.get_pipe(name).model  # type: ignore[attr-defined]
            model.attrs["name"] = without_folder(model.attrs["name"])
            model.transformer.config.name_or_path = model.attrs["name"]


def _drop_folders(section: dict[str, Any]) -> None:
    for key, value in section.items():
        if isinstance(value, dict):
            _drop_folders(value)
        elif isinstance(value, str) and len(Path(value).parts) > 1:
            section[key] = without_folder(value)
