"""Put the content, the style and the script into one file that loads nothing."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from ...formats.files import write_text
from ...formats.lines import SURROGATE


def write_page(path: Path, content: dict[str, Any]) -> None:
    page, style, script = (
        files(__package__).joinpath(f"page.{suffix}").read_text("utf-8")
        for suffix in ("html", "css", "js")
    )
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    # Without a "<", nothing in the data can end its element.
    data = SURROGATE.sub("\ufffd", data).replace("<", "\\u003c")
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    with write_text(path) as file:
        file.write(
            Template(page).substitute(
                policy=policy, style=style, script=script, data=data
            )
        )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
