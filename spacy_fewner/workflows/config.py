"""The spaCy configs that training starts from. configs/ is generated from them."""

import math
from importlib.resources import files
from pathlib import Path

from spacy import util
from thinc.api import Config

from ..errors import InputError

DEFAULT_RECIPE = "few-shot"

_TEMPLATES = files(__package__) / "templates"
# The default recipe's steps and batch size suit this many labelled words.
_REFERENCE_WORDS = 1000
_MIN_STEPS = 80
_MIN_EPOCHS = 2


def recipe_names() -> list[str]:
    return sorted(file.name.removesuffix(".cfg") for file in _TEMPLATES.iterdir())


def load_recipe(recipe: str) -> Config:
    """A named recipe, or the config file at that path, with its defaults filled in."""
    if recipe in recipe_names():
        config = _template(DEFAULT_RECIPE).merge(_template(recipe))
    elif Path(recipe).is_file():
        config = util.load_config(recipe)
    else:
        raise InputError(
            f"'{recipe}' is neither a config file nor a recipe. "
            f"The recipes are {', '.join(recipe_names())}."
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


def scale_to_data(steps: int, batch_words: int, n_words: int) -> tuple[int, int]:
    """Steps and batch size for a corpus: more text takes longer, in fewer epochs."""
    growth = (n_words / _REFERENCE_WORDS) ** 0.25
    batch_words = round(batch_words * max(1, growth))
    needed = math.ceil(_MIN_EPOCHS * n_words / batch_words)
    return max(round(steps * growth), needed, _MIN_STEPS), batch_words


def _template(name: str) -> Config:
    text = (_TEMPLATES / f"{name}.cfg").read_text("utf-8")
    return Config().from_str(text, interpolate=False)
