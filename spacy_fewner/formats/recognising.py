"""Tell a file's format by its suffix and, where several share one, by its content."""

from itertools import islice

from ..errors import InputError
from .brat import partner
from .cells import WORKBOOKS
from .conll import looks_like_conll
from .folders import JSON, PLAIN
from .lines import format_suffix, read_lines, unchecked_lines
from .pubtator import PASSAGE
from .source import Source
from .tables import DELIMITED
from .typed import CLOSING
from .webanno import SIGNATURE

CONLL = (".conll", ".conll03", ".iob", ".iob2", ".bio", ".bioes", ".bmes")
XML = (".xml", ".tei")
FORMATS = {
    **dict.fromkeys(JSON, "json"),
    **dict.fromkeys(PLAIN, "text"),
    **dict.fromkeys((*DELIMITED, *WORKBOOKS), "table"),
    **dict.fromkeys(CONLL, "conll"),
    **dict.fromkeys(XML, "xml"),
    ".spacy": "docbin",
    ".ann": "brat",
    ".xmi": "xmi",
    ".pubtator": "pubtator",
}

_HEAD_LINES = 200
_HEAD_CHARACTERS = 10_000


def format_of(source: Source) -> str:
    path, suffix = source.path, format_suffix(source.path)
    if source.layout.format:
        return source.layout.format
    if suffix not in FORMATS:
        raise InputError(
            f"{path}: unknown format. Unpack an archive first. Give any other file one "
            f"of the suffixes {', '.join(FORMATS)}, or name its format with --from."
        )
    if suffix not in (*PLAIN, ".tsv", ".tab") or (source.by_line and suffix in PLAIN):
        return FORMATS[suffix]
    if suffix == ".txt" and partner(path).is_file():
        return "brat"
    filled = (x[:_HEAD_CHARACTERS] for _, x in unchecked_lines(path) if x.strip())
    head = list(islice(filled, _HEAD_LINES))
    if head and head[0].startswith(SIGNATURE):
        return "webanno"
    if head and PASSAGE.match(head[0]):
        return "pubtator"
    if looks_like_conll(head):
        return "conll"
    if suffix in PLAIN:
        # A slip in the only mark must get its own message.
        lines = (line for _, line in read_lines(path)) if source.labelled else head
        if any("[[" in x if source.labelled else CLOSING.search(x) for x in lines):
            return "typed"
    return FORMATS[suffix]
