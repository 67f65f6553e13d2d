"""One driver a harness. Each reproduces an ordinary session in which every prompt is declined."""

import importlib
from typing import Protocol, cast

from world import Json


class Driver(Protocol):
    PACKAGE: str
    """The harness's npm package."""

    RELEASE: str
    """The version that toolscore was last checked against."""

    def observe(self, world: Json) -> Json:
        """Runs the harness in the current folder and environment, which are the world's.

        Gives `version`, and where they apply `tools`, `deferred`, `refused` (true), `wire` (the
        definitions as sent) and `up_front` (all that servers add to each request, definitions
        included: one text, or a list of texts and definitions). Every field but the last two is
        stored, so none may quote the harness.
        """


def load(harness: str) -> Driver:
    try:
        return cast("Driver", importlib.import_module(f"drivers.{harness.replace('-', '_')}"))
    except ModuleNotFoundError as error:
        raise ValueError(f"no driver for the harness {harness!r}: {error}") from error
