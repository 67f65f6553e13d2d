"""Made-up machines for the benchmark, and ways to measure a command in one."""

import json
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

Row = tuple[str, str, str, bool | None]
"""What was measured, the figure, the target, and whether it is met (None without a target)."""

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


class Machine:
    """A folder that stands for `/`. Commands see it, the system's programs, and no network."""

    def __init__(self, work: Path, binary: Path) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="machine-", dir=work))
        self.mounts = {"/usr": Path("/usr")}
        for folder in ("home/dev", "srv/project", "lab/catalogues", "tmp"):
            (self.root / folder).mkdir(parents=True)
        for name in ("bin", "lib", "lib64"):
            (self.root / name).symlink_to(f"usr/{name}")
        shutil.copy(binary, self.root / "lab/toolscore")
        shutil.copy(binary.parent / "mock-server", self.root / "lab")

    def write(self, path: str, content: object) -> None:
        file = self.root / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))

    def give_gemini(self, servers: dict[str, object]) -> None:
        self.write("/home/dev/.gemini/trustedFolders.json", {"/srv/project": "TRUST_FOLDER"})
        self.write("/home/dev/.gemini/settings.json", {"mcpServers": servers})

    def run(self, *command: str) -> str:
        sandbox = ["bwrap", "--unshare-all", "--uid", "1000", "--die-with-parent", "--clearenv"]
        sandbox += ["--bind", str(self.root), "/"]
        for inner, outer in self.mounts.items():
            sandbox += ["--ro-bind", str(outer), inner]
        sandbox += ["--proc", "/proc", "--dev", "/dev", "--chdir", "/srv/project"]
        for name, value in (("HOME", "/home/dev"), ("PATH", SYSTEM_PATH), ("PYTHONPATH", "/peers")):
            sandbox += ["--setenv", name, value]
        done = subprocess.run([*sandbox, *command], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{shlex.join(command)} failed: {done.stderr[-1000:]}")
        return done.stdout

    def seconds(self, command: str, runs: int) -> float:
        """The median wall time, after one run to warm the caches."""
        flags = ["--shell=none", "--warmup=1", f"--runs={runs}", "--export-json=/tmp/times.json"]
        self.run("hyperfine", *flags, command)
        return float(json.loads((self.root / "tmp/times.json").read_text())["results"][0]["median"])

    def megabytes(self, command: str) -> float:
        """The peak resident memory of the command, or of its largest child."""
        self.run("/usr/bin/time", "--format=%M", "--output=/tmp/memory", *shlex.split(command))
        return int((self.root / "tmp/memory").read_text()) * 1024 / 1e6
