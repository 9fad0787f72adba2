"""Pick the entities among the layers of an INCEpTION document."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..records import Mention, quote
from .source import Source

NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"

_BUILT_IN = ("de.tudarmstadt.", "org.dkpro.", "uima.")
_LABEL_FEATURES = ("value", "label")
_IDENTIFIER_FEATURES = ("identifier", "iri")


class Annotation(NamedTuple):
    start: int
    end: int
    features: Mapping[str, str]


class Layer(NamedTuple):
    """A span layer's full name, its features of text, and what it marks."""

    name: str
    features: Sequence[str]
    annotations: list[Annotation]


def entities(text: str, layers: Sequence[Layer], source: Source) -> Iterator[Mention]:
    """Read the layer that the user names, or the named entities, or the only one."""
    chosen = _choose(layers, source)
    if chosen is None:
        return
    layer, feature = chosen
    for start, end, values in layer.annotations:
        if label := values.get(feature, "").strip():
            identifier = next(filter(None, map(values.get, _IDENTIFIER_FEATURES)), "")
            yield Mention(start, end, label, None, identifier)
        else:
            source.notes.add(
                "Spans without a label are left out",
                f"{source.path}: {quote(text[start:end])}",
            )


def _choose(layers: Sequence[Layer], source: Source) -> tuple[Layer, str] | None:
    options = {
        f"{layer.name.rpartition('.')[2]}.{feature}": (layer, feature)
        for layer in layers
        for feature in layer.features
        if feature not in _IDENTIFIER_FEATURES
        and (layer.name == NAMED_ENTITY or not layer.name.startswith(_BUILT_IN))
    }
    used = {name: option for name, option in options.items() if option[0].annotations}
    if wanted := source.layout.layer:
        names = [name for name in options if wanted in (name, name.split(".")[0])]
    else:
        names = [name for name in used if used[name][0].name == NAMED_ENTITY] or [*used]
    if len({options[name][0].name for name in names}) == 1:
        names = [name for name in names if options[name][1] in _LABEL_FEATURES] or names
    # A document's header lists only the layers that it uses.
    if not names and not used:
        return None
    if len(names) != 1:
        raise InputError(
            f"{source.path}: it is not clear which layer holds the entities. Give "
            f"--layer with one of {', '.join(used)}."
        )
    layer = options[names[0]][0]
    if not wanted and (others := [n for n in used if used[n][0] is not layer]):
        source.notes.add(
            "Further layers are not read, unless --layer names one",
            f"{source.path}: {', '.join(others)}",
        )
    return options[names[0]]
