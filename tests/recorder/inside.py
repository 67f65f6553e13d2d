"""Runs in the sandbox: lays out the world given on stdin, then observes its harness."""

import json
import os
import subprocess
import sys
from pathlib import Path

import drivers
import lab
from world import Json

BASE_ENV = {"HOME": "@HOME@", "USER": "dev", "PATH": "/usr/local/bin:/usr/bin:/bin"}
# How a world spells the mock's address where @REMOTE@ cannot stand, as in a URL pattern.
REMOTE_ADDRESS = "127.0.0.1:8765"


class Places:
    """What the placeholders stand for."""

    def __init__(self, remote_url: str) -> None:
        self.by_name = {
            "@HOME@": "/home/dev",
            "@PROJECT@": "/srv/project",
            "@SERVER@": str(lab.MOCK_SERVER),
            "@REMOTE@": remote_url,
            REMOTE_ADDRESS: remote_url.removeprefix("http://"),
        }

    def fill(self, text: str) -> str:
        for name, place in self.by_name.items():
            text = text.replace(name, place)
        return text

    def unfill(self, text: str) -> str:
        for name, place in self.by_name.items():
            text = text.replace(place, name)
        return text


def with_parents(path: str) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(path)


def lay_out(world: Json, places: Places) -> None:
    fill = places.fill
    for folder in ("@HOME@", "@PROJECT@", world.get("cwd", "@PROJECT@")):
        Path(fill(folder)).mkdir(parents=True, exist_ok=True)
    with_parents("/etc/passwd").write_text(fill("dev:x:1000:1000::@HOME@:/bin/sh\n"))
    with_parents("/etc/hosts").write_text("127.0.0.1 localhost\n")
    for folder in world.get("git", []):
        subprocess.run(["git", "init", "--quiet", fill(folder)], check=True)
    for path, content in world.get("files", {}).items():
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        with_parents(fill(path)).write_bytes(fill(text).encode())
    for path, target in world.get("links", {}).items():
        with_parents(fill(path)).symlink_to(fill(target))
    for tag, catalogue in world.get("catalogues", {}).items():
        with_parents(f"{lab.FOLDER}/catalogues/{tag}.json").write_text(json.dumps(catalogue))


def enter(world: Json, places: Places) -> None:
    os.environ.pop("PWD", None)
    for name, value in {**BASE_ENV, **world.get("env", {})}.items():
        os.environ[name] = places.fill(value)
    os.environ["PWD"] = places.fill(world.get("cwd", "@PROJECT@"))
    os.chdir(os.environ["PWD"])


def observe(world: Json) -> Json:
    seen = drivers.load(world["harness"]).observe(world)
    if world.get("keep_wire") and "wire" in seen:
        seen["definition_tokens"] = lab.tokens(seen["wire"])
    if world.get("keep_wire") and "up_front" in seen:
        up_front = seen["up_front"]
        seen["up_front_tokens"] = lab.tokens([up_front] if isinstance(up_front, str) else up_front)
    names = {kind: sorted(seen.get(kind, [])) for kind in ("tools", "deferred")}
    return {**seen, **names, "started": lab.started()}


def main() -> None:
    world = json.load(sys.stdin)
    pipe = subprocess.PIPE
    with subprocess.Popen([lab.MOCK_SERVER, "--http"], stdin=pipe, stdout=pipe, text=True) as mock:
        assert mock.stdout
        places = Places(mock.stdout.readline().strip())
        lay_out(world, places)
        enter(world, places)
        seen = observe(world)
    (lab.FOLDER / "observed.json").write_text(places.unfill(json.dumps(seen)))


if __name__ == "__main__":
    main()
