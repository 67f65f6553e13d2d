"""Published packages for tests to run. A test names what it needs, and the first use installs it.

    playwright = packages.npm("@playwright/mcp@0.0.86") / "node_modules/.bin/playwright-mcp"
    time = packages.pypi("mcp-server-time==2026.10.19") / "bin/mcp-server-time"

Each set of packages gets its own folder below $TOOLSCORE_CACHE, or else below target/.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("TOOLSCORE_CACHE") or REPOSITORY / "target") / "packages"


def npm(*specs: str) -> Path:
    """The npm prefix that holds these NAME@VERSION packages. Install scripts are not run."""

    def install(folder: Path) -> None:
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(["npm", "install", *flags, f"--prefix={folder}", *specs], check=True)

    return _installed("npm", specs, r".+@\d+\.\d+\.\d+\S*", install)


def common_servers() -> Path:
    """The programs of the npm servers that several tests start."""
    prefix = npm(
        "@modelcontextprotocol/server-everything@2026.8.31",
        "@modelcontextprotocol/server-filesystem@2026.8.31",
        "@playwright/mcp@0.0.86",
        "@upstash/context7-mcp@4.7.1",
    )
    return prefix / "node_modules/.bin"


def pypi(*specs: str) -> Path:
    """The virtual environment that holds these NAME==VERSION packages."""

    def install(folder: Path) -> None:
        # Copying pip and compiling every module would take longer than all the rest.
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin/python")]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", *specs], check=True)

    return _installed("pypi", specs, r".+==[\w.]+", install)


def _installed(
    kind: str, specs: tuple[str, ...], pinned: str, install: Callable[[Path], None]
) -> Path:
    for spec in specs:
        assert re.fullmatch(pinned, spec), f"{spec} needs an exact version"
    listing = "\n".join(sorted(specs))
    folder = CACHE / f"{kind}-{hashlib.sha256(listing.encode()).hexdigest()[:8]}"
    finished = folder / "installed.txt"
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            finished.write_text(listing)
    return folder
