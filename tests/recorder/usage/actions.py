"""Outside the sandbox: has the scenario played, then stores or checks the records it left."""

import json
import shutil
from pathlib import Path

import lab
import sandbox
import toolchain
from usage import callers, comparison, reduction, scenario
from world import Json

FIXTURES = toolchain.REPOSITORY / "fixtures/usage"
HOME = Path("home/dev")


def as_text(content: Json | str) -> str:
    return content if isinstance(content, str) else json.dumps(content, indent=1) + "\n"


def home_files(caller: callers.Caller, home: Path) -> dict[Path, str]:
    """The configs as they were before the harness added its state, and the reduced records."""
    files = {
        Path(path): as_text(content).replace("@SERVER@", str(lab.MOCK_SERVER))
        for path, content in caller.CONFIGS.items()
    }
    for pattern in caller.RECORDS:
        records = list(home.glob(pattern))
        if not records:
            raise sandbox.ObservationError(f"no record matches {pattern}")
        for file in records:
            name, text = reduction.reduced_file(file)
            files[file.relative_to(home).with_name(name)] = text
    return files


def record(name: str, root: str, truth: Json) -> bool:
    home = home_files(callers.load(name), root / HOME)
    files = {"home" / path: text for path, text in home.items()}
    files[Path("truth.json")] = as_text(truth)
    for server in scenario.SERVERS:
        files[Path(f"catalogues/{server}.json")] = as_text(scenario.catalogue(server))
    folder = FIXTURES / name
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    size = sum(map(len, files.values())) // 1000
    print(f"{name}: recorded {truth['version']}, {len(files)} files, {size} kB")
    return True


def verify(name: str, root: str, truth: Json) -> bool:
    command = ["/usr/bin/env", f"HOME=/{HOME}", "PATH=/usr/bin", "/lab/toolscore", "usage"]
    command += ["--harness", truth["harness"]]
    programs = {"toolscore": toolchain.toolscore(), "mock-server": toolchain.mock_server()}
    report, text = (sandbox.run(root, programs, command + flags) for flags in (["--json"], []))
    found = comparison.differences(truth, json.loads(report.stdout))
    if any(scenario.MARKER in done.stdout + done.stderr for done in (report, text)):
        found.append("the output quotes a conversation")
    for line in found or [f"counted right in {truth['version']}"]:
        print(f"{name}: {line}")
    return not found


ACTIONS = {"record-usage": record, "verify-usage": verify}


def run(action: str, name: str, harness: Path) -> bool:
    programs = {"harness": harness, "mock-server": toolchain.mock_server()}
    play = ["/usr/bin/env", "--chdir=/lab/recorder", *sandbox.PYTHON, "-m", "usage.play", name]
    with sandbox.new_root() as root:
        try:
            sandbox.run(root, programs, play)
            return ACTIONS[action](name, root, json.loads(Path(root, "lab/truth.json").read_text()))
        except sandbox.ObservationError as error:
            print(f"{name}: failed: {error}")
            return False
