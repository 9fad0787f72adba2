"""Find the component that another one works with."""

from collections.abc import Iterable
from typing import TypeVar

from ..errors import InputError
from .span_component import SpanComponent

Component = TypeVar("Component")


def first_of(
    kind: type[Component], components: Iterable[tuple[str, object]], advice: str
) -> Component:
    for _, component in components:
        if isinstance(component, kind):
            return component
    raise InputError(advice)


def check_own_encoder(classifier: SpanComponent, user: str, recipe: str) -> None:
    if classifier.model.layers:
        raise InputError(
            f"{user} needs a classifier with an encoder of its own, not a listener. "
            f"Start from `fewner config {recipe}`."
        )
