"""UIMA CAS XMI, which INCEpTION exports, read by dkpro-cassis."""

import io
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Record
from .layers import NAMED_ENTITY, Annotation, Layer, entities
from .markup.tree import parse_xml
from .source import Source

TYPE_SYSTEM = "TypeSystem.xml"


def read_xmi(source: Source) -> Iterator[Record]:
    path = source.path
    try:
        import cassis
    except ImportError:
        raise InputError(
            f"{path}: CAS XMI needs dkpro-cassis. Install spacy_fewner with its xmi "
            'extra (pip install ".[xmi]" in a checkout), or export WebAnno TSV 3.'
        ) from None
    description = path.with_name(TYPE_SYSTEM)
    if not description.is_file():
        raise InputError(
            f"{path}: {TYPE_SYSTEM}, from the same export, must lie beside it."
        )
    # Our own parser goes first, since it refuses external entities.
    content = parse_xml(path).content
    try:
        types = _type_system(description, description.stat().st_mtime_ns)
        cas = cassis.load_cas_from_xmi(io.BytesIO(content), typesystem=types)
    except InputError:
        raise
    except Exception as error:  # The library has no common class of errors.
        raise InputError(
            f"{path}: not a CAS that fits {TYPE_SYSTEM} ({error}). Export both again."
        ) from None
    layers: dict[str, Layer] = {}
    for found in cas.select("uima.tcas.Annotation"):
        is_entity = types.is_instance_of(found.type.name, NAMED_ENTITY)
        name = NAMED_ENTITY if is_entity else found.type.name
        values = {
            feature.name: found.get(feature.name) or ""
            for feature in found.type.all_features
            if types.is_instance_of(feature.rangeType.name, "uima.cas.String")
        }
        layer = layers.setdefault(name, Layer(name, list(values), []))
        layer.annotations.append(Annotation(found.begin, found.end, values))
    text = cas.sofa_string or ""
    yield source.record(text, entities(text, [*layers.values()], source), str(path))


# A folder's documents share one, which takes longer to load than they do.
@lru_cache(maxsize=1)
def _type_system(path: Path, stamp: int) -> Any:
    import cassis

    return cassis.load_typesystem(io.BytesIO(parse_xml(path).content))
