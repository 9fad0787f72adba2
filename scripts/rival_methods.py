"""Give this file as --code to have each rival method as a recipe.

fewner train --code scripts/rival_methods.py --config spanproto --examples few.jsonl ...
"""

import sys
from pathlib import Path

# A file that --code runs is in no package, and its folder is not on the path.
sys.path.insert(0, str(Path(__file__).parent))

import rivals.recipes  # noqa: F401
