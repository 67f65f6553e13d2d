"""A bubblewrap sandbox with an empty root, the system's programs and a private loopback."""

import json
import subprocess
import tempfile
from pathlib import Path

from world import Json

DEFAULT_USER = 1000
LIMIT_SECONDS = 180
PYTHON = ("/usr/bin/python3", "-B")


class ObservationError(Exception):
    pass


def observe(world: Json, harness: Path, mock_server: Path) -> Json:
    """Runs inside.py in a new sandbox."""
    with new_root() as root:
        programs = {"harness": harness, "mock-server": mock_server}
        command = [*PYTHON, "/lab/recorder/inside.py"]
        run(root, programs, command, json.dumps(world), world.get("uid", DEFAULT_USER))
        seen: Json = json.loads(Path(root, "lab/observed.json").read_text())
        return seen


def new_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="world-", ignore_cleanup_errors=True)


def run(
    root: str,
    programs: dict[str, Path],
    command: list[str],
    stdin: str = "",
    user: int = DEFAULT_USER,
) -> subprocess.CompletedProcess[str]:
    """Runs a command that must succeed, with the recorder and `programs` in /lab."""
    mounts = {"/usr": Path("/usr"), "/lab/recorder": Path(__file__).parent}
    mounts |= {f"/lab/{name}": path for name, path in programs.items()}
    try:
        done = subprocess.run(
            [*bubblewrap(root, str(user), mounts), *command],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ObservationError(f"no result in {LIMIT_SECONDS} s") from None
    if done.returncode:
        raise ObservationError(done.stderr.strip()[-600:])
    return done


def bubblewrap(root: str, user: str, mounts: dict[str, Path]) -> list[str]:
    args = ["bwrap", "--unshare-all", "--die-with-parent", "--clearenv"]
    args += ["--uid", user, "--gid", user, "--bind", root, "/", "--chdir", "/"]
    args += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    args += ["--ro-bind-try", "/etc/alternatives", "/etc/alternatives"]
    args += ["--setenv", "LANG", "C.UTF-8"]
    for name in ("bin", "sbin", "lib", "lib64"):
        args += ["--symlink", f"usr/{name}", f"/{name}"]
    for inner, outer in mounts.items():
        args += ["--ro-bind", str(outer.resolve()), inner]
    return args
