"""`check` as a git hook: through the real pre-commit, and as a plain script with --staged."""

import base64
import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import packages
from machine import Machine

TOKEN = "gh" + "p_" + base64.b64encode(hashlib.sha256(b"hook").digest(), b"Aa").decode()[:36]


def config(token: str) -> dict[str, object]:
    return {"mcpServers": {"forge": {"command": "forge-mcp", "env": {"FORGE_TOKEN": token}}}}


LEAKING, MENDED = config(TOKEN), config("${FORGE_TOKEN}")


def git(machine: Machine, *args: str | Path) -> str:
    done = machine.run_program(["git", *args])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit(machine: Machine, *flags: str) -> subprocess.CompletedProcess[str]:
    return machine.run_program(["git", "commit", "--message=Add a server", *flags])


def assert_blocked(done: subprocess.CompletedProcess[str]) -> None:
    output = done.stdout + done.stderr
    assert done.returncode == 1, output
    assert "literal-secret" in output
    assert ".mcp.json:6:9" in output
    assert TOKEN[4:] not in output


@pytest.fixture
def repository(machine: Machine) -> Machine:
    (machine.bin / "git").symlink_to(shutil.which("git"))
    (machine.bin / "toolscore").symlink_to(machine.toolscore)
    machine.env["GIT_CONFIG_NOSYSTEM"] = "1"
    machine.write(machine.home / ".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n")
    git(machine, "init")
    return machine


@pytest.fixture
def hooked(repository: Machine) -> Machine:
    script = "#!/bin/sh\nexec toolscore check --staged\n"
    repository.write(repository.project / ".git/hooks/pre-commit", script).chmod(0o755)
    return repository


def test_pre_commit_blocks_a_token_and_passes_the_mended_file(repository: Machine) -> None:
    machine, source = repository, repository.lab / "toolscore"
    hooks = (packages.REPOSITORY / ".pre-commit-hooks.yaml").read_text()
    machine.write(source / ".pre-commit-hooks.yaml", hooks)
    for command in (["init"], ["add", "."], ["commit", "--message=Offer the hooks"]):
        git(machine, "-C", source, *command)
    revision = git(machine, "-C", source, "rev-parse", "HEAD")
    # The other hook would build toolscore again, which takes minutes.
    hook = {"repo": source.as_uri(), "rev": revision, "hooks": [{"id": "toolscore-check-system"}]}
    machine.write(machine.project / ".pre-commit-config.yaml", {"repos": [hook]})
    pre_commit = packages.pypi("pre-commit==4.7.0") / "bin/pre-commit"
    assert machine.run_program([pre_commit, "install"]).returncode == 0

    machine.write(machine.project / ".mcp.json", LEAKING)
    git(machine, "add", ".")
    assert_blocked(commit(machine))

    machine.write(machine.project / ".mcp.json", MENDED)
    git(machine, "add", ".")
    done = commit(machine)
    assert done.returncode == 0, done.stderr
    assert "Passed" in done.stderr


def test_a_plain_hook_judges_what_is_staged_not_what_is_on_disk(hooked: Machine) -> None:
    file = hooked.write(hooked.project / ".mcp.json", LEAKING)
    git(hooked, "add", ".")
    hooked.write(file, MENDED)
    assert_blocked(commit(hooked))

    git(hooked, "add", ".")
    hooked.write(file, LEAKING)
    assert commit(hooked).returncode == 0


@pytest.mark.parametrize("flag", ["--all", ".mcp.json"])
def test_a_plain_hook_sees_what_commit_itself_stages(hooked: Machine, flag: str) -> None:
    file = hooked.write(hooked.project / ".mcp.json", {"mcpServers": {}})
    git(hooked, "add", ".")
    assert commit(hooked).returncode == 0

    hooked.write(file, LEAKING)
    assert_blocked(commit(hooked, flag))
    hooked.write(file, MENDED)
    assert commit(hooked, flag).returncode == 0


def test_untouched_and_deleted_files_block_nothing(hooked: Machine) -> None:
    hooked.write(hooked.project / ".mcp.json", LEAKING)
    git(hooked, "add", ".")
    assert commit(hooked, "--no-verify").returncode == 0

    hooked.write(hooked.project / "README.md", "Shop\n")
    hooked.write(hooked.project / "vendor/notes/.mcp.json", LEAKING)
    git(hooked, "add", ".")
    assert commit(hooked).returncode == 0
    git(hooked, "rm", ".mcp.json")
    assert commit(hooked).returncode == 0


def test_links_manifests_and_the_policy_come_from_the_index(hooked: Machine) -> None:
    hooked.write(hooked.project / "plugin/.claude-plugin/plugin.json", {"name": "notes"})
    hooked.write(hooked.project / "plugin/.mcp.json", {"a": {"command": "${CLAUDE_PLUGIN_ROOT}/a"}})
    target = hooked.write(hooked.project / "config/servers.json", MENDED)
    (hooked.project / ".mcp.json").symlink_to("config/servers.json")
    git(hooked, "add", ".")
    assert commit(hooked).returncode == 0

    hooked.write(target, LEAKING)
    policy = '[[ignore]]\nrule = "literal-secret"\nreason = "Revoked."\n'
    hooked.write(hooked.project / "toolscore.toml", policy)
    assert_blocked(commit(hooked, "--all"))

    git(hooked, "add", ".")
    done = hooked.run("check", "--staged", "--project", "plugin", "--json")
    assert (done.returncode, json.loads(done.stdout)["ignored"]) == (0, 1)


def test_a_file_behind_a_linked_folder_is_checked(hooked: Machine) -> None:
    hooked.write(hooked.project / "tools/cursor/mcp.json", LEAKING)
    (hooked.project / ".cursor").symlink_to("tools/cursor")
    (hooked.project / ".a-link").symlink_to("two\nlines")
    git(hooked, "add", ".")

    done = commit(hooked)

    assert done.returncode == 1
    assert ".cursor/mcp.json" in done.stdout + done.stderr


def test_a_change_to_a_file_that_a_manifest_names_is_checked(hooked: Machine) -> None:
    manifest = {"name": "forge", "mcpServers": "./servers.json"}
    hooked.write(hooked.project / ".claude-plugin/plugin.json", manifest)
    hooked.write(hooked.project / "servers.json", MENDED)
    git(hooked, "add", ".")
    assert commit(hooked).returncode == 0
    hooked.write(hooked.project / "servers.json", LEAKING)

    done = commit(hooked, "--all")

    assert done.returncode == 1
    assert "servers.json" in done.stdout + done.stderr
