"""Made-up results of an exact size, in shapes that tell limits apart."""

import random
from typing import Literal

Shape = Literal["one line", "short lines", "accented"]
SHAPES: tuple[Shape, ...] = ("one line", "short lines", "accented")

# Every word has four letters, so every short line has ten characters with its line feed.
PLAIN = ("that", "with", "from", "have", "time", "work", "note", "list", "open", "read", "days")
ACCENTED = ("café", "déjà", "über", "süße", "años", "être")


def text(shape: Shape, size: int) -> str:
    """`size` characters. Each size has its own order of words, so no text holds another."""
    words = random.Random(size).choices(ACCENTED if shape == "accented" else PLAIN, k=size // 5 + 2)
    pairs = map(" ".join, zip(words[::2], words[1::2], strict=False))
    return ("\n" if shape == "short lines" else " ").join(pairs)[: size - 1] + "."
