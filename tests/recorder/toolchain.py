"""Builds our programs and installs harnesses, outside the sandbox. Runs none of their code."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import drivers

REPOSITORY = Path(__file__).resolve().parents[2]
TOKENIZER = "js-tiktoken@1"


def mock_server() -> Path:
    return built("--bin=mock-server")


def toolscore() -> Path:
    return built("--bin=toolscore")


@cache
def built(target: str) -> Path:
    build = ["cargo", "build", "--quiet", "--features=mock-server", target, "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=REPOSITORY).splitlines())
    return Path(next(message["executable"] for message in messages if message.get("executable")))


@cache
def harness(name: str, release: str | None) -> Path:
    """The npm prefix that holds a release of the harness."""
    driver = drivers.load(name)
    package = f"{driver.PACKAGE}@{release or driver.RELEASE}"
    prefix = REPOSITORY / "target/recorder" / name
    print(f"installing {package}", file=sys.stderr)
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    # A driver may name further packages, such as a newer Node.js than the system's.
    packages = [package, TOKENIZER, *getattr(driver, "FURTHER_PACKAGES", [])]
    subprocess.run([*install, f"--prefix={prefix}", *packages], check=True, stdout=sys.stderr)
    return prefix
