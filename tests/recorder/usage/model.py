"""The scripted model: it makes one queued tool call a request, and then ends the turn."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from drivers import mock_api
from usage.scenario import MARKER
from world import Json

REPLY = f"{MARKER}reply"


class Move(NamedTuple):
    """A call of a tool that the harness declares, which may be a lookup or a script."""

    tool: str
    arguments: Json


@dataclass
class Script:
    moves: deque[Move] = field(default_factory=deque)
    requests: int = 0
    """Those of the conversation. Side requests, as for a title, are left out."""
    listener: Callable[[Json], None] | None = None
    """Sees each of those requests first, and may queue moves."""

    def next_move(self, request: Json) -> Move | None:
        self.requests += 1
        if self.listener:
            self.listener(request)
        return self.moves.popleft() if self.moves else None


script = Script()


class AnthropicApi(mock_api.Handler):
    def do_POST(self) -> None:
        body = self.body()
        if not self.path.split("?")[0].endswith("/messages"):
            self.reply(404)
            return
        request = json.loads(body)
        if request.get("tools") and (move := script.next_move(request)):
            self.reply_events(mock_api.anthropic_call(request["model"], *move))
        else:
            self.reply_events(mock_api.anthropic_text(request["model"], REPLY))
