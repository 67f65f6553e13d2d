"""The README's common jobs, typed as it gives them, on published servers."""

import json
import re
import shlex
import subprocess
import textwrap
from datetime import UTC, datetime

import pytest

import packages
from machine import Machine

README = (packages.REPOSITORY / "README.md").read_text()
DESCRIPTION = 'description: "Run a read-only SQL query",'


@pytest.fixture(autouse=True)
def installed(machine: Machine) -> None:
    wrapper = f'#!/bin/sh\nexec {shlex.join(machine.command())} "$@"\n'
    machine.write(machine.bin / "toolscore", wrapper).chmod(0o755)
    machine.env["COLUMNS"] = "80"


def typed(machine: Machine, command: str, more: str = "") -> subprocess.CompletedProcess[str]:
    assert f"`{command}`" in README
    done = machine.run_program(["sh", "-c", f"{command} {more}"])
    lines = done.stdout.splitlines()
    assert len(lines) <= 60, done.stdout
    assert all(len(line) <= 80 for line in lines), done.stdout
    return done


def configure_gemini(machine: Machine, settings: object) -> None:
    machine.write(machine.home / ".gemini/settings.json", settings)
    trust = {str(machine.project): "TRUST_FOLDER"}
    machine.write(machine.home / ".gemini/trustedFolders.json", trust)


def test_mend_a_broken_server(machine: Machine) -> None:
    github = {"command": f"{packages.common_servers()}/context7-mcp"}
    configure_gemini(machine, {"servers": {"github": github}})
    why = "toolscore why github --launch"

    answer = typed(machine, why).stdout
    assert answer.startswith("`github` does not load in Gemini CLI.")
    assert "Fix: Move the servers to `mcpServers`." in answer

    typed(machine, why, "--fix")
    assert typed(machine, why).stdout.startswith("`github` loads in")
    assert "Gemini CLI spends about" in typed(machine, "toolscore --launch").stdout


def test_drop_what_is_never_used(machine: Machine) -> None:
    programs = packages.common_servers()
    config = machine.home / ".claude.json"
    servers = {
        "context7": {"command": f"{programs}/context7-mcp"},
        "playwright": {"command": f"{programs}/playwright-mcp"},
    }
    trusted = {str(machine.project): {"hasTrustDialogAccepted": True}}
    machine.write(config, {"mcpServers": servers, "projects": trusted})
    call = {"type": "tool_use", "id": "a", "name": "mcp__context7__query-docs", "input": {}}
    line = {"type": "assistant", "sessionId": "s", "cwd": str(machine.project)}
    line |= {"timestamp": datetime.now(UTC).isoformat(), "message": {"id": "m", "content": [call]}}
    machine.write(machine.home / ".claude/projects/project/s.jsonl", json.dumps(line))
    before = config.read_bytes()

    typed(machine, "toolscore trim --unused", "--apply")
    project = json.loads(config.read_text())["projects"][str(machine.project)]
    assert project["disabledMcpServers"] == ["playwright"]

    typed(machine, "toolscore undo")
    assert config.read_bytes() == before


def test_halve_a_context(machine: Machine) -> None:
    programs = packages.common_servers()
    servers = {
        "playwright": {"command": f"{programs}/playwright-mcp"},
        "files": {"command": f"{programs}/mcp-server-filesystem", "args": [str(machine.project)]},
        "context7": {"command": f"{programs}/context7-mcp"},
    }
    configure_gemini(machine, {"mcpServers": servers})

    command = "toolscore trim --launch --harness gemini-cli --max-tokens 50%"
    plan = typed(machine, command).stdout
    snippet = re.search(r"Merge into ~/.gemini/settings.json:\n\n(.*?)\n\n", plan, re.DOTALL)
    stored = machine.report(*command.split()[1:])["harnesses"]["gemini-cli"]
    assert snippet, plan
    configure_gemini(machine, {"mcpServers": servers, **json.loads(textwrap.dedent(snippet[1]))})

    before, predicted = stored["before"]["tokens"], stored["after"]["tokens"]
    after = machine.report("installed", "--launch")["harnesses"]["gemini-cli"]["tokens"]
    assert after == predicted
    # Without records of use, a budget gives up whole servers, the costliest first.
    assert 0 < after <= 0.5 * before
    switched_off = {row["server"] for row in stored["switched_off"]}
    assert {row["server"] for row in stored["hidden"]} == switched_off


def test_gate_a_repository(machine: Machine) -> None:
    recipe = re.search(r"```sh\n(hook=.*?)```", README, re.DOTALL)
    assert recipe
    machine.run_program(["git", "init", "--quiet"])
    earlier = machine.write(machine.project / ".git/hooks/pre-commit", "#!/bin/sh\ntouch ran\n")
    earlier.chmod(0o755)
    for _ in range(2):
        machine.run_program(["sh", "-c", recipe[1]])

    def commit(server: object) -> int:
        machine.write(machine.project / ".mcp.json", {"mcpServers": {"docs": server}})
        machine.run_program(["git", "add", ".mcp.json"])
        identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        return machine.run_program(["git", *identity, "commit", "-m", "Add a server"]).returncode

    assert commit({"url": "https://example.com/mcp"}) == 1
    assert '`"type": "http"`' in typed(machine, "toolscore check").stdout
    assert commit({"url": "https://example.com/mcp", "type": "http"}) == 0
    assert (machine.project / "ran").exists()


def test_take_a_server_to_a(machine: Machine) -> None:
    modules = packages.npm("@modelcontextprotocol/server-postgres@0.6.2") / "node_modules"
    (machine.project / "node_modules").symlink_to(modules)
    machine.write(machine.project / "package.json", {"type": "module"})
    source = (modules / "@modelcontextprotocol/server-postgres/dist/index.js").read_text()
    # It asks for a database's address, and connects only when a tool is called.
    source = source.replace("process.argv.slice(2)", '["postgresql://127.0.0.1:9/none"]')
    lint = "toolscore lint --server 'node build/index.js'"

    (machine.project / "build").mkdir()
    machine.write(machine.project / "build/index.js", source)
    first = typed(machine, lint, "--fail-under A")
    assert (first.returncode, "grade B" in first.stdout) == (1, True), first

    source = source.replace(DESCRIPTION, DESCRIPTION + " annotations: { readOnlyHint: true },")
    machine.write(machine.project / "build/index.js", source)
    second = typed(machine, lint, "--fail-under A")
    assert (second.returncode, "grade A" in second.stdout) == (0, True), second


def test_find_who_runs_a_package(machine: Machine) -> None:
    (machine.project / "reports").mkdir()
    fleet = {"a": "@playwright/mcp@0.0.86", "b": "@upstash/context7-mcp", "c": "@playwright/mcp"}
    for name, package in fleet.items():
        configure_gemini(machine, {"mcpServers": {name: {"command": "npx", "args": [package]}}})
        gather = "toolscore --all-projects --machine-id NAME --out NAME.json"
        assert f"`{gather}`" in README
        machine.run_program(["sh", "-c", gather.replace("NAME", name)])
        (machine.project / f"{name}.json").rename(machine.project / f"reports/{name}.json")

    answer = typed(machine, "toolscore fleet reports/ --server '@playwright/mcp'").stdout

    assert answer.startswith("`@playwright/mcp` loads on 2 of 3 machines.")
    assert re.findall(r"^(\w) +dev +Gemini CLI", answer, re.MULTILINE) == ["a", "c"]
