"""The sandbox's /lab folder: the installed harness, the mock server and its logs."""

import json
import subprocess
from pathlib import Path

from world import Json

FOLDER = Path("/lab")
PACKAGES = FOLDER / "harness/node_modules"
MOCK_SERVER = FOLDER / "mock-server"

OWN_TAG = "asked-by-the-recorder"
COUNT_TOKENS = """
const o200k = require("js-tiktoken").getEncoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(texts.reduce((sum, text) => sum + o200k.encode(text).length, 0));
"""


def package_version(package: str) -> str:
    return str(json.loads((PACKAGES / package / "package.json").read_text())["version"])


def served_tools(world: Json) -> list[Json]:
    """Every tool that the mock can serve in this world, its default ones included."""
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}) + "\n"
    answer = subprocess.check_output([MOCK_SERVER, OWN_TAG], input=request, text=True)
    catalogues = [json.loads(answer)["result"], *world.get("catalogues", {}).values()]
    return [tool for catalogue in catalogues for tool in catalogue.get("tools", [])]


def started() -> Json:
    """The last contact under each tag."""
    log = FOLDER / "contacts.jsonl"
    contacts = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    last = {contact["tag"]: contact for contact in contacts if contact["tag"] != OWN_TAG}
    return {tag: decided_by_config(last[tag]) for tag in sorted(last)}


def decided_by_config(contact: Json) -> Json:
    if "path" in contact:
        return {"path": contact["path"], "headers": probes(contact["headers"])}
    return {"args": contact["args"], "cwd": contact["cwd"], "env": probes(contact["env"])}


def probes(named: Json) -> Json:
    return {
        name: value
        for name, value in sorted(named.items())
        if name == "authorization" or "probe_" in name.lower().replace("-", "_")
    }


def tokens(wire: list[Json | str]) -> int:
    """o200k_base tokens of texts, and of definitions as compact JSON, by an independent counter."""
    compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)
    texts = [item if isinstance(item, str) else compact.encode(item) for item in wire]
    count = subprocess.check_output(
        ["node", "-e", COUNT_TOKENS],
        input=json.dumps(texts),
        text=True,
        cwd=PACKAGES.parent,
        env={"PATH": "/usr/local/bin:/usr/bin"},
    )
    return int(count)
