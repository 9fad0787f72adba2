"""Notice that a saved component's file was cut short or altered."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from .versions import FORMAT_VERSION, check_version

_MANIFEST = "manifest.json"
_PART_BYTES = 2**18


def write_manifest(folder: Path, names: Sequence[str]) -> None:
    checksums = {name: checksum(folder / name) for name in names}
    manifest = {"format": FORMAT_VERSION, "crc32": checksums}
    (folder / _MANIFEST).write_text(json.dumps(manifest), "utf-8")


def check_manifest(folder: Path, names: Sequence[str]) -> None:
    """Call it under `reading_saved`, and first: a newer format may have other files."""
    manifest = json.loads((folder / _MANIFEST).read_bytes())
    check_version(manifest["format"])
    for name in names:
        if checksum(folder / name) != manifest["crc32"][name]:
            raise ValueError(f"{name} is not as it was saved")


def checksum(path: Path) -> int:
    """It guards against accidents, not forgery, and so need not be a slow hash."""
    value = 0
    with path.open("rb", buffering=0) as file:
        while part := file.read(_PART_BYTES):
            value = zlib.crc32(part, value)
    return value
