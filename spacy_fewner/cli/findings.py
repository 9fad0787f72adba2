"""What `fewner check` found, for a person to read."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..records import quote
from .tables import format_table

_SHOWN = 15
_FEW_SPANS = 5


def format_findings(findings: dict[str, Any]) -> str:
    parts: list[str] = []
    if "examples" in findings:
        parts += _examples(findings["examples"])
    if "texts" in findings:
        parts.append(f"Raw text: {findings['texts']['words']:,} words are used.")
    if "dictionary" in findings:
        parts += _dictionary(findings["dictionary"])
    parts += findings["notes"].describe()
    return "\n\n".join(part.strip("\n") for part in parts)


def _examples(found: dict[str, Any]) -> Iterator[str]:
    labels = found["labels"]
    yield (
        f"Examples: {found['spans']:,} spans and {found['rejected']:,} rejections in "
        f"{found['words']:,} words. Of {found['texts']:,} texts, "
        f"{found['partly_marked']:,} are partly marked."
    )
    if not labels:
        return
    yield _counts(["Label", "Spans", "Nested", "Median words", "Most words"], labels)
    yield (
        f"The deepest nesting has {found['depth']} levels. The model will look for "
        f"spans of up to {found['max_width']} words.\n"
        f"Recall ceiling: {found['reachable'] / found['spans']:.1%} "
        f"({found['reachable']:,} of {found['spans']:,} spans can be predicted)"
    )
    if rare := [label for label, own in labels.items() if own["spans"] < _FEW_SPANS]:
        yield f"Fewer than {_FEW_SPANS} spans, so more would help: {', '.join(rare)}"
    if unusable := found["unusable"]:
        yield "\n  ".join(
            [f"Spans that cannot be used ({len(unusable):,}):", *unusable]
        )
    if found["untagged"]:
        yield _listing(
            "Strings that are marked in one place and not in another",
            [
                f"{quote(x['text'])} ({x['label']}): marked {x['marked']:,}, unmarked "
                f"{x['unmarked']:,}, as in {x['origin']}"
                for x in found["untagged"]
            ],
        )
    if found["seems_partial"]:
        yield (
            f"About {found['untagged_share']:.0%} of the mentions seem to be unmarked, "
            "and would be taught as wrong. Mark them, or train with --partial."
        )


def _dictionary(found: dict[str, Any]) -> Iterator[str]:
    yield "Dictionary:"
    yield _counts(["Label", "Terms", "Terms seen", "Matches"], found["labels"])
    if found["frequent"]:
        yield _listing(
            "Terms that match, the most frequent first. Exclude any that is no name",
            [
                f"{quote(x['term'])} ({x['label']}): {x['matches']:,}"
                for x in found["frequent"]
            ],
        )
    if found["unseen"]:
        yield _listing("Terms that are never seen", list(map(quote, found["unseen"])))


def _counts(header: list[str], labels: dict[str, dict[str, int]]) -> str:
    rows = [[label, *(f"{n:,}" for n in own.values())] for label, own in labels.items()]
    return format_table(header, rows)


def _listing(title: str, lines: Sequence[str]) -> str:
    more = ["… (--json lists them all)"] if len(lines) > _SHOWN else []
    return "\n  ".join([f"{title} ({len(lines):,}):", *lines[:_SHOWN], *more])
