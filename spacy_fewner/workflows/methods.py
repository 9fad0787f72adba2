"""Make a method from outside the package usable in configs and as a recipe."""

import inspect
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Config

from ..components.factories import CLASSIFIER
from ..components.span_model import MakeHead
from ..supervision.method import Method
from .config import DEFAULT_RECIPE, add_recipe


def register_method(
    name: str,
    method: type[Method],
    *,
    builds_on: str = DEFAULT_RECIPE,
    model: dict[str, Any] | None = None,
    changes: dict[str, Any] | None = None,
) -> None:
    """Register the head `methods.NAME.v1`, and the recipe NAME that uses it.

    The head's settings are the keyword arguments of the method's `build`. `model`
    holds settings of the span model, and `changes` other sections of the recipe. A
    setting called `steps` is given the length of the training.
    """

    def configure(**settings: Any) -> MakeHead:
        return partial(method, **settings)

    # The config is checked against this signature, and takes its defaults from it.
    _, *settings = inspect.signature(method.build, eval_str=True).parameters.values()
    configure.__signature__ = inspect.Signature(settings)  # type: ignore[attr-defined]
    configure.__annotations__ = {own.name: own.annotation for own in settings}
    registered = f"methods.{name}.v1"
    registry.misc.register(registered, func=configure)
    head = {"@misc": registered}
    if "steps" in configure.__annotations__:
        head["steps"] = "${training.max_steps}"
    section = {
        "@architectures": "spacy_fewner.SpanModel.v1",
        "head": head,
        **(model or {}),
    }
    recipe = Config({"components": {CLASSIFIER: {"model": section}}})
    add_recipe(name, builds_on, recipe.merge(changes or {}))
