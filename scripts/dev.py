"""Set up .venv with the pinned versions, then run the demo or every check.

python3 scripts/dev.py demo [options of `spacy project run`]
python3 scripts/dev.py test [options of pytest, such as --slow]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
IN_PARALLEL = "--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"


def run(program: str, *arguments: str) -> None:
    status = subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def install(target: str) -> None:
    """Install unless these very requirements are there already."""
    pins = (ROOT / "constraints.txt").read_bytes() + (ROOT / "setup.cfg").read_bytes()
    stamp = VENV / hashlib.sha256(pins + target.encode()).hexdigest()
    if stamp.exists():
        return
    if not PROGRAMS.exists():
        venv.create(VENV, with_pip=True)
    # Compiling every module of torch and transformers would double the time.
    options = "--no-compile", "--constraint", "constraints.txt"
    run("python", "-m", "pip", "install", "--quiet", *options, "--editable", target)
    stamp.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("spacy_fewner needs Python 3.11 or later.")
    match sys.argv[1:]:
        case ["demo", *options]:
            install(".")
            run("python", "-m", "spacy", "project", "run", "all", ".", *options)
        case ["test", *options]:
            install(".[dev]")
            run("ruff", "check")
            run("ruff", "format", "--check", "--quiet")
            run("mypy")
            run("lint-imports")
            run("python", "-m", "pytest", *IN_PARALLEL, *options)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
