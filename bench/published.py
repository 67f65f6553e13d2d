"""Lists the tools of published servers, each in a sandbox with no network and made-up keys."""

import json
from pathlib import Path
from typing import Any

from machines import Machine

Json = dict[str, Any]

# name: (package, arguments). The weights are fitted on these.
FITTED = {
    "chart": ("@antv/mcp-server-chart@0.9.10", ""),
    "chrome-devtools": ("chrome-devtools-mcp@1.13.0", "--no-usage-statistics"),
    "context7": ("@upstash/context7-mcp@4.7.1", ""),
    "everything": ("@modelcontextprotocol/server-everything@2026.8.31", ""),
    "firecrawl": ("firecrawl-mcp@3.22.2", ""),
    "github": ("@modelcontextprotocol/server-github@2025.4.8", ""),
    "memory": ("@modelcontextprotocol/server-memory@2026.8.31", ""),
    "notion": ("@notionhq/notion-mcp-server@2.5.2", ""),
    "playwright": ("@playwright/mcp@0.0.86", ""),
    "slack": ("@modelcontextprotocol/server-slack@2025.4.25", ""),
    "tavily": ("tavily-mcp@0.2.22", ""),
    "amap": ("@amap/amap-maps-mcp-server@0.0.8", ""),
    "hubspot": ("@hubspot/mcp-server@0.4.0", ""),
    "maps": ("@modelcontextprotocol/server-google-maps@0.6.2", ""),
    "eslint": ("@eslint/mcp@0.3.13", ""),
}
# The estimate is judged on these alone.
HELD_OUT = {
    "airtable": ("airtable-mcp-server@1.14.0", ""),
    "brave": ("@brave/brave-search-mcp-server@2.1.4", ""),
    "circleci": ("@circleci/mcp-server-circleci@0.20.0", ""),
    "exa": ("exa-mcp-server@3.4.1", ""),
    "figma": ("figma-developer-mcp@0.13.2", "--stdio"),
    "filesystem": ("@modelcontextprotocol/server-filesystem@2026.8.31", "/tmp"),
    "kubernetes": ("mcp-server-kubernetes@4.1.7", ""),
    "mobile": ("@mobilenext/mobile-mcp@1.0.4", ""),
    "pinecone": ("@pinecone-database/mcp@0.4.0", ""),
}
SERVERS = FITTED | HELD_OUT

AUDIT = ["/lab/toolscore", "--launch", "--json", "--timeout=120"]
KEYS = [
    "AIRTABLE_API_KEY",
    "AMAP_MAPS_API_KEY",
    "BRAVE_API_KEY",
    "FIGMA_API_KEY",
    "FIRECRAWL_API_KEY",
    "GOOGLE_MAPS_API_KEY",
    "PINECONE_API_KEY",
    "PRIVATE_APP_ACCESS_TOKEN",
    "SLACK_BOT_TOKEN",
    "SLACK_TEAM_ID",
    "TAVILY_API_KEY",
]


def command(prefix: Path, name: str) -> list[str]:
    """The server's command line, where `prefix` is mounted at /packages."""
    spec, arguments = SERVERS[name]
    package = f"node_modules/{spec.rpartition('@')[0]}"
    programs = json.loads((prefix / package / "package.json").read_text())["bin"]
    program = programs if isinstance(programs, str) else next(iter(programs.values()))
    return ["node", f"/packages/{package}/{program}", *arguments.split()]


def tools(machine: Machine, prefix: Path, name: str) -> list[Json]:
    machine.mounts["/packages"] = prefix
    program, *arguments = command(prefix, name)
    entry = {"command": program, "args": arguments, "env": dict.fromkeys(KEYS, "made-up-key")}
    machine.write("/home/dev/.kiro/settings/mcp.json", {"mcpServers": {name: entry}})
    report = json.loads(machine.run(*AUDIT, "--harness=kiro"))
    listed: list[Json] = report["servers"][0]["listings"][0]["tools"]
    return listed
