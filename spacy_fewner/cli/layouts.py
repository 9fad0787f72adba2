"""The options that explain a file, where it does not explain itself."""

from typing import Annotated

from typer import Option

from ..errors import InputError
from ..formats.source import Layout

_ROLES = ("text", "term", "label", "variants", "id", "token", "tags")

From = Annotated[
    str | None,
    Option(
        "--from",
        help="The input's format: json, docbin, conll, brat, xml, webanno, xmi, "
        "pubtator, typed, table or text. [default: recognised]",
    ),
]
To = Annotated[
    str | None,
    Option(
        help="The output's format: jsonl, docbin, label-studio, conll, typed, "
        "mentions, brat or tei. [default: by suffix]"
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(help=f"ROLE=HEADING, for {', '.join(_ROLES)}. May be repeated."),
]
Elements = Annotated[
    list[str] | None,
    Option(
        help="LABEL=ELEMENT in XML: PERS=persName, or PERS=rs:person. May be repeated."
    ),
]
Layer = Annotated[
    str | None, Option(help="INCEpTION's layer of entities, as Layer or Layer.feature.")
]
SpansKey = Annotated[str, Option(help="The span group of a DocBin.")]


def layout_of(
    source_format: str | None,
    columns: list[str] | None,
    elements: list[str] | None,
    layer: str | None = None,
) -> Layout:
    headings: dict[str, list[str]] = {}
    for role, heading in _pairs("--column", columns, "term=Nom"):
        if role not in _ROLES:
            raise InputError(
                f"--column names {role!r}. Give one of {', '.join(_ROLES)}."
            )
        headings.setdefault(role, []).append(heading)
    pairs = _pairs("--element", elements, "PERS=persName")
    return Layout(source_format, headings, pairs, layer)


def _pairs(
    option: str, settings: list[str] | None, example: str
) -> list[tuple[str, str]]:
    pairs = []
    for setting in settings or ():
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value):
            raise InputError(f"{option} is {setting!r}. Write it like {example}.")
        pairs.append((name, value))
    return pairs
