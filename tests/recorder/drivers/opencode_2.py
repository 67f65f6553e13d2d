"""Prompts OpenCode 2's default agent once its background service has connected every server.

OpenCode 2 does not wait for servers, so a prompt that is sent at once races with them. The driver
starts the service as any command does, waits until no server is pending, and only then starts a
session. In code mode the request lists only some tools, so the mock model searches for them all.

The model comes from a flag and a made-up model catalogue, never from a config file, so the world's
files alone decide what loads. A world may name another "model" (anthropic/... or openai/...).
"""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

import lab
from drivers import mock_api
from world import Json

PACKAGE = "@opencode/cli"
RELEASE = "2.2.5"

PROGRAM = lab.PACKAGES / "@opencode/cli-linux-x64/bin/opencode"
DEFAULT_MODEL = "anthropic/claude-sonnet-4-5"
LIMIT_SECONDS = 90
QUIET_SECONDS = 1.5
OFFLINE = {
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_offline": "true",
}
BUILTIN_NAMESPACES = ("opencode", "browser")
SEARCH_ALL = "return (await search({limit: 100000})).items.map((item) => item.path).join(' ')"
HEADING_OR_SIGNATURE = re.compile(r"(?:  )?- ([^\s(]+) ?\(")
# How to search, which is explained only if servers overfill the catalogue, and their instructions.
ADDED_PASSAGES = re.compile(
    r"The catalog is partial.*?(?=## Code Mode)|<mcp_instructions>.*</mcp_instructions>", re.DOTALL
)

requests: list[Json] = []


class Api(mock_api.Handler):
    """Has the first Anthropic request search for tools, and turns down any other."""

    def do_POST(self) -> None:
        request = json.loads(self.body())
        requests.append(request)
        if len(requests) == 1 and "system" in request and has_code_mode(request):
            search = mock_api.anthropic_call(request["model"], "execute", {"code": SEARCH_ALL})
            self.reply_events(search)
        else:
            error = {"type": "invalid_request_error", "message": "recorded"}
            self.reply_json(400, {"type": "error", "error": error})


def has_code_mode(request: Json) -> bool:
    return any(tool["name"] == "execute" for tool in request.get("tools", []))


def model_variables(model: str, api: type[mock_api.Handler]) -> dict[str, str]:
    """Writes a catalogue whose only model is served by the mock."""
    vendor, name = model.split("/", 1)
    key = f"{vendor.upper()}_API_KEY"
    facts = {
        "id": name,
        "name": name,
        "release_date": "2025-01-01",
        "attachment": False,
        "reasoning": False,
        "temperature": True,
        "tool_call": True,
        "limit": {"context": 1000000, "output": 8000},
    }
    provider = {
        "id": vendor,
        "name": vendor,
        "env": [key],
        "npm": f"@ai-sdk/{vendor}",
        "api": f"{mock_api.serve(api)}/v1",
        "models": {name: facts},
    }
    catalogue = lab.FOLDER / "models.json"
    catalogue.write_text(json.dumps({vendor: provider}))
    return {key: "made-up", "OPENCODE_MODELS_PATH": str(catalogue)}


def run(env: dict[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [str(PROGRAM), *arguments],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=LIMIT_SECONDS,
        check=False,
    )


def ask_service(env: dict[str, str], path: str) -> list[Json]:
    done = run(env, "api", "get", f"{path}?{urlencode({'location[directory]': Path.cwd()})}")
    if done.returncode:
        raise RuntimeError(f"no answer to {path}: {done.stderr[-400:]}")
    return list(json.loads(done.stdout)["data"])


def wait_for_servers(env: dict[str, str]) -> None:
    """The list of servers is also empty before the config is read, so it must stay the same."""
    deadline, before = time.monotonic() + LIMIT_SECONDS, None
    while time.monotonic() < deadline:
        servers = ask_service(env, "/api/mcp") if ask_service(env, "/api/plugin") else None
        settled = servers is not None and all(s["status"]["status"] != "pending" for s in servers)
        if settled and servers == before:
            return
        before = servers
        time.sleep(QUIET_SECONDS)
    raise RuntimeError("the servers did not settle")


def texts_in(value: object) -> list[str]:
    if isinstance(value, dict):
        return texts_in(list(value.values()))
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def is_servers(path: str, served: set[str]) -> bool:
    """Whether a path or a namespace is a server's. A server may share a built-in namespace."""
    namespace, *tool = steps(path)
    return namespace not in BUILTIN_NAMESPACES or "_".join(tool) in served


def steps(path: str) -> list[str]:
    return re.findall(r"[\w-]+", re.sub(r"^tools(?=[.[])", "", path))


def searchable(answered: Json, served: set[str]) -> list[str]:
    """The servers' tools in the search's result, named as permission rules name them."""
    blocks = [block for message in answered["messages"] for block in message["content"]]
    result = next(block for block in blocks if block["type"] == "tool_result")
    found = " ".join(texts_in(result["content"])).split()
    if result.get("is_error") or "truncated" in found:
        raise RuntimeError(f"the search failed: {result}")
    paths = [path for path in found if path.startswith("tools")]
    return ["_".join(steps(path)) for path in paths if is_servers(path, served)]


def catalogue_lines(prompt: str, served: set[str]) -> str:
    """The servers' headings and signatures in the code mode catalogue."""
    kept, keeps = [], False
    for line in prompt.partition("## Code Mode tools")[2].split("\n")[2:]:
        if item := HEADING_OR_SIGNATURE.match(line):
            keeps = is_servers(item[1], served)
        elif not line.startswith((" ", "}")):
            break
        if keeps:
            kept.append(line + "\n")
    return "".join(kept)


def observe(world: Json) -> Json:
    model = world.get("model", DEFAULT_MODEL)
    env = {**os.environ, **OFFLINE, **model_variables(model, Api)}
    wait_for_servers(env)
    # A given title spares the side request that would ask the model for one.
    done = run(env, "run", "--model", model, "--title", "t", "hello")
    if not requests:
        raise RuntimeError(f"no model request, exit {done.returncode}: {done.stderr[-400:]}")
    first = requests[0]
    # An MCP tool can take a built-in's name, so tell them apart by description.
    served = lab.served_tools(world)
    ours, names = ({tool.get(key, "") for tool in served} for key in ("description", "name"))
    wire = [tool for tool in first.get("tools", []) if tool.get("description", "") in ours]
    prompt = "\n\n".join(texts_in({**first, "tools": None}))
    catalogue = catalogue_lines(prompt, names)
    if catalogue and len(requests) < 2:
        raise RuntimeError("tools in code mode can be listed only with an Anthropic model")
    return {
        "version": lab.package_version(PACKAGE),
        "tools": [tool["name"] for tool in wire],
        "deferred": searchable(requests[1], names) if len(requests) > 1 else [],
        "wire": wire,
        "up_front": [*wire, catalogue, *ADDED_PASSAGES.findall(prompt)],
    }
