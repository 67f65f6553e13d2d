"""One caller a harness. Each plays the scenario headlessly, on top of the harness's driver."""

import importlib
from typing import Protocol, cast

from usage.model import Move
from usage.scenario import SERVERS, Start, Tool
from world import Json


class Caller(Protocol):
    HARNESS: str
    """toolscore's id for the harness."""

    CONFIGS: Json
    """Path below the home folder to content. They let every call through but the denied one."""

    RECORDS: list[str]
    """Patterns for the records, below the home folder."""

    STARTS: tuple[Start, ...]
    """The ways in which it can begin a turn. Other turns are left out."""

    def set_up(self) -> dict[str, str]:
        """Starts the scripted model, and gives the variables that the harness needs."""

    def command(self, start: Start, prompt: str) -> list[str]:
        """The command for one turn, in the current folder."""

    def moves(self, tool: Tool, arguments: Json) -> list[Move]:
        """What a model does to call a server's tool."""


def load(harness: str) -> Caller:
    try:
        return cast("Caller", importlib.import_module(f"{__name__}.{harness.replace('-', '_')}"))
    except ModuleNotFoundError as error:
        raise ValueError(f"no caller for the harness {harness!r}: {error}") from error


def server_entries(**settings: object) -> Json:
    """The servers in the shape that most configs share."""
    return {name: {"command": "@SERVER@", "args": [name], **settings} for name in SERVERS}
