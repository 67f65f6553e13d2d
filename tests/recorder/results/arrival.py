"""Judges what became of a result, from the strings that are new in the next model request."""

import json
import re
from pathlib import Path

PATH = re.compile(r"/(?:home|srv|tmp)/[\w./-]*\w")
OPENING = 60
"""So many characters of a result show that its start arrived."""


def holds(received: str, text: str) -> bool:
    """A script that prints the whole result object gives the text as a JSON string."""
    return text in received or json.dumps(text, ensure_ascii=False)[1:-1] in received


def fate(received: str, text: str) -> str:
    """What the harness did with a result that is not whole."""
    files = [path for path in map(Path, PATH.findall(received)) if path.is_file()]
    is_saved = any(holds(file.read_text(errors="replace"), text) for file in files)
    if holds(received, text[:OPENING]):
        kind = "saved to a file, with a preview" if is_saved else "cut"
    else:
        kind = "saved to a file, with no preview" if is_saved else "replaced"
    return f"{kind} (about {len(received)} characters arrive)"
