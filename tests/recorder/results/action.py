"""Outside the sandbox: has each shape of result searched in a machine of its own."""

from pathlib import Path

import sandbox
from results import texts

NAME = "measure-results"


def run(name: str, harness: Path) -> bool:
    search = ["/usr/bin/env", "--chdir=/lab/recorder", *sandbox.PYTHON, "-m", "results.search"]
    for number in range(len(texts.SHAPES)):
        with sandbox.new_root() as root:
            try:
                done = sandbox.run(root, {"harness": harness}, [*search, name, str(number)])
            except sandbox.ObservationError as error:
                print(f"{name}: failed: {error}")
                return False
        print(done.stdout, end="", flush=True)
    return True
