"""The spaCy configs that training starts from. configs/ is generated from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from catalogue import RegistryError
from spacy import util
from thinc.api import Config, ConfigValidationError

from ..errors import InputError

DEFAULT_RECIPE = "few-shot"
DICTIONARY_RECIPE = "dictionary"
SELF_TRAINING_RECIPE = "self-training"

_BUILDS_ON = {
    DICTIONARY_RECIPE: "many-examples",
    "dictionary-self-training": DICTIONARY_RECIPE,
    "sitner": SELF_TRAINING_RECIPE,
    "cupul-stacked": DICTIONARY_RECIPE,
    "cupul-xlmr": DICTIONARY_RECIPE,
}
_TEMPLATES = files(__package__) / "templates"
_ADDED: dict[str, tuple[str, dict[str, Any]]] = {}


def recipe_names() -> list[str]:
    return sorted(file.name.removesuffix(".cfg") for file in _TEMPLATES.iterdir())


def add_recipe(name: str, builds_on: str, changes: dict[str, Any]) -> None:
    """Let `--config NAME` stand for another recipe, with `changes` to its sections."""
    if name in recipe_names():
        raise InputError(f"There is a built-in recipe '{name}'. Choose another name.")
    _ADDED[name] = builds_on, changes


def load_recipe(recipe: str) -> Config:
    """A named recipe, or the config file at that path, with its defaults filled in."""
    known = [*recipe_names(), *_ADDED]
    if recipe in known:
        config = _recipe(recipe)
    elif Path(recipe).is_file():
        config = util.load_config(recipe)
    else:
        raise InputError(
            f"'{recipe}' is neither a config file nor a recipe. "
            f"The recipes are {', '.join(known)}, and those that --code adds."
        )
    return util.load_model_from_config(config, auto_fill=True).config


def format_config(config: Config) -> str:
    """A config's text with each subsection under its parent, in spaCy's usual order."""
    order = ["vars", *util.CONFIG_SECTION_ORDER]

    def place(section: str) -> tuple[int, list[str]]:
        path = section[1 : section.index("]")].split(".")
        return order.index(path[0]) if path[0] in order else len(order), path

    return "\n\n".join(
        sorted(config.to_str(interpolate=False).split("\n\n"), key=place)
    )


@contextmanager
def config_errors(recipe: str) -> Iterator[None]:
    try:
        yield
    except ConfigValidationError as error:
        # What follows the cause is a dump of the section.
        cause = str(error).strip().partition("\n{")[0]
        raise InputError(
            f"{recipe}: a setting is not valid. Compare with `fewner config`.\n{cause}"
        ) from error
    except RegistryError as error:
        raise InputError(
            f"{recipe}: {str(error).partition(' If you')[0]} Correct its name, or give "
            "the file that registers it as --code."
        ) from error


def _recipe(name: str) -> Config:
    if name in _ADDED:
        builds_on, changes = _ADDED[name]
        return _recipe(builds_on).merge(changes)
    text = (_TEMPLATES / f"{name}.cfg").read_text("utf-8")
    config = Config().from_str(text, interpolate=False)
    if name == DEFAULT_RECIPE:
        return config
    return _recipe(_BUILDS_ON.get(name, DEFAULT_RECIPE)).merge(config)
