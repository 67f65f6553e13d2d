#!/usr/bin/env python3
"""Builds the release archive and the wheel for this system, into dist/.

Needs Rust and Python. maturin is installed into target/ if it is not on PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
DIST = REPOSITORY / "dist"
MATURIN = "maturin==1.16.0"
WINDOWS = sys.platform == "win32"
PROGRAM = "toolscore.exe" if WINDOWS else "toolscore"
DOCUMENTS = ["README.md", "SECURITY.md", "LICENSE-MIT", "LICENSE-APACHE"]
COMPLETIONS = {
    "bash": "toolscore.bash",
    "zsh": "_toolscore",
    "fish": "toolscore.fish",
    "powershell": "_toolscore.ps1",
}


def maturin() -> str:
    if found := shutil.which("maturin"):
        return found
    folder = REPOSITORY / "target/maturin-venv"
    scripts = folder / ("Scripts" if WINDOWS else "bin")
    venv.create(folder, with_pip=True)
    subprocess.run([scripts / "pip", "install", "--quiet", MATURIN], check=True)
    return str(scripts / "maturin")


def build_wheel(scratch: Path) -> Path:
    # A clean Windows lacks Visual C++'s runtime library, so it is linked in.
    flags = {"RUSTFLAGS": "-C target-feature=+crt-static"} if WINDOWS else {}
    build = [maturin(), "build", "--profile=dist", "--out", str(scratch)]
    subprocess.run(build, cwd=REPOSITORY, env={**os.environ, **flags}, check=True)
    return Path(shutil.copy(next(scratch.glob("*.whl")), DIST))


def release_name() -> str:
    version = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["workspace"]["package"][
        "version"
    ]
    system = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    return f"toolscore-{version}-{system}"


def build_archive(wheel: Path, scratch: Path) -> Path:
    """Takes the program from the wheel, so that both hold the same one."""
    folder = scratch / release_name()
    (folder / "completions").mkdir(parents=True)
    (folder / "man").mkdir()
    program = folder / PROGRAM
    with zipfile.ZipFile(wheel) as files:
        member = next(name for name in files.namelist() if name.endswith(f"/scripts/{PROGRAM}"))
        program.write_bytes(files.read(member))
    program.chmod(0o755)

    def printed(*args: str) -> bytes:
        isolated = ["--home", str(scratch), "--system-root", str(scratch)]
        return subprocess.check_output([str(program), *args, *isolated], env={"HOME": str(scratch)})

    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(printed("completions", shell))
    (folder / "man/toolscore.1").write_bytes(printed("manual"))
    for name in DOCUMENTS:
        shutil.copy(REPOSITORY / name, folder)
    kind = "zip" if WINDOWS else "gztar"
    return Path(shutil.make_archive(str(DIST / folder.name), kind, scratch, folder.name))


if __name__ == "__main__":
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        built = build_wheel(Path(temporary))
        print(built, build_archive(built, Path(temporary)), sep="\n")
