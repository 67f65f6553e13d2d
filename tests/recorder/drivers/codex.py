"""Drives Codex CLI's interactive screen through one prompt against a mock Responses API.

Codex groups tools in one namespace per server. A tool is recorded under the identifier Codex gives
it in the model's scripting tool: NAMESPACE__TOOL, without the "__" if either side of the joint is
already an underscore.

Deferred tools are not in the request at all, so the mock model asks for them as a real one would.

The trust question has no answer that opens the session and leaves the folder undecided, so such
worlds are run with `codex exec`, which does just that.
"""

import json
import os
import re
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Literal

import lab
from drivers import mock_api
from drivers.terminal import Terminal
from world import Json

PACKAGE = "@openai/codex"
RELEASE = "0.177.3"

PROGRAM = lab.PACKAGES / ".bin/codex"
LIMIT_SECONDS = 75
OWN_SERVER = "mcp__codex_tui"  # Added by the interactive screen, not by any config.
# A server's or a tool's part of the scripting tool's description.
SECTIONS = re.compile(
    r"(?ms)^## (?P<server>mcp__\w+)$.*?(?=\n\n### `)"
    r"|^### `(?P<tool>\w+)`.*?^declare const tools: .*?^```"
)
LIST_TOOLS = """// @exec: {"max_output_tokens": 1000000}
text(JSON.stringify(ALL_TOOLS.map(t => ({name: t.name}))))"""

requests: list[Json] = []
search_words: list[str] = []
turn_is_over = threading.Event()


def is_configured(name: str) -> bool:
    return name.startswith("mcp__") and not name.startswith(OWN_SERVER)


def declared(request: Json) -> list[Json]:
    """Tool definitions sit in "tools" or, for newer models, in an input item."""
    items = [item for item in request["input"] if item.get("type") == "additional_tools"]
    return [tool for holder in (request, *items) for tool in holder.get("tools", [])]


def script_tool(request: Json) -> Json:
    """Empty for a model that has none."""
    tools = [tool for group in declared(request) for tool in group.get("tools", [group])]
    return next((tool for tool in tools if tool.get("name") == "exec"), {})


def announced_namespaces(request: Json) -> list[str]:
    texts = [part.get("text", "") for item in request["input"] for part in item.get("content", [])]
    lines = [line for text in texts if text.startswith("<tools>") for line in text.splitlines()]
    return list(filter(is_configured, (line.removeprefix("- ").split(":")[0] for line in lines)))


def discovery_call(request: Json) -> Json | None:
    """What the mock model says to learn the deferred tools; None if nothing can be deferred."""
    if script_tool(request):
        return {"type": "custom_tool_call", "call_id": "find", "name": "exec", "input": LIST_TOOLS}
    if any(tool["type"] == "tool_search" for tool in declared(request)):
        call = {"type": "tool_search_call", "call_id": "find", "execution": "client"}
        return {**call, "arguments": {"query": " ".join(search_words), "limit": 1000}}
    return None


class Api(mock_api.Handler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        self.reply(426 if self.headers.get("upgrade") else 404)  # 426 ends WebSockets at once.

    def do_POST(self) -> None:
        request = json.loads(self.body())
        kinds = ("response.created", "response.completed")
        events: list[Json] = [{"type": kind, "response": {"id": "mock"}} for kind in kinds]
        if "format" not in request.get("text", {}):  # A request with one asks for a session title.
            requests.append(request)
            if len(requests) == 1 and (call := discovery_call(request)):
                events.insert(1, {"type": "response.output_item.done", "item": call})
            else:
                turn_is_over.set()
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        self.reply(200, stream, "text/event-stream")


def overrides(api_url: str) -> list[str]:
    """Arguments that lead Codex to the mock and make it wait for every server."""
    return ["-c", f'openai_base_url="{api_url}/v1"', "-c", "mcp_optional_startup_grace_ms=0"]


def run(api_url: str, *args: str) -> Literal["answered", "asked", "refused"]:
    command = [str(PROGRAM), *args, *overrides(api_url)]
    deadline = time.monotonic() + LIMIT_SECONDS
    with closing(Terminal([*command, "hello"], {})) as terminal:
        while not turn_is_over.is_set():
            busy = terminal.wait(0.1)
            screen = " ".join(terminal.text(escapes_as=" ").split())
            if "Trust and continue" in screen:
                return "asked"
            if not busy and "Open restricted" in screen:
                terminal.press("\r")  # The only way into a folder marked untrusted.
            elif not busy and terminal.has_ended() and not turn_is_over.is_set():
                return "refused"
            if time.monotonic() > deadline:
                raise TimeoutError(screen[-500:])
    return "answered"


def flatten(namespaces: list[Json]) -> list[str]:
    pairs = [(group["name"], tool["name"]) for group in namespaces for tool in group["tools"]]
    return [space + ("" if "_" in (space[-1], name[0]) else "__") + name for space, name in pairs]


def sent_in_full(request: Json) -> tuple[list[str], list[Json | str]]:
    """The names of the MCP tools in a request, and their definitions."""
    namespaces = [group for group in declared(request) if is_configured(group.get("name", ""))]
    sections = [
        section
        for section in SECTIONS.finditer(script_tool(request).get("description", ""))
        if is_configured(section["server"] or section["tool"])
    ]
    names = flatten(namespaces) + [section["tool"] for section in sections if section["tool"]]
    return names, [*namespaces, *(section[0] for section in sections)]


def discovered(first: Json, last: Json) -> list[str]:
    """The names in the answer to the discovery call."""
    outputs = [item for item in last["input"] if item.get("type", "").endswith("_output")]
    answer = outputs[0] if outputs else {}
    if "output" in answer:
        listed = json.loads(answer["output"][-1]["text"])
        return [tool["name"] for tool in listed if is_configured(tool["name"])]
    names = flatten([group for group in answer.get("tools", []) if is_configured(group["name"])])
    for namespace in announced_namespaces(first):  # A search, unlike a listing, can miss.
        if not any(name.startswith(namespace) for name in names):
            raise RuntimeError(f"the search found no tool of {namespace}")
    return names


def log_in() -> None:
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    home.mkdir(exist_ok=True)
    auth = {"auth_mode": "apikey", "OPENAI_API_KEY": "made-up"}
    (home / "auth.json").write_text(json.dumps(auth))


def observe(world: Json) -> Json:
    log_in()
    for tool in lab.served_tools(world):
        search_words.append(f"{tool['name']} {tool.get('description', '')}")
    api_url = mock_api.serve(Api)
    seen: Json = {"version": lab.package_version(PACKAGE)}
    ending = run(api_url, "--no-daemon")
    if ending == "asked":
        seen["trust_prompt"] = True
        ending = run(api_url, "exec", "--skip-git-repo-check")
    if ending == "refused":
        return {**seen, "refused": True}
    first, last = requests[0], requests[-1]
    tools, wire = sent_in_full(first)
    deferred = [name for name in discovered(first, last) if name not in tools]
    return {**seen, "model": first["model"], "tools": tools, "deferred": deferred, "wire": wire}
