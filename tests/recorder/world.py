"""World files and their recordings."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TOKEN_TOLERANCE = 0.02
QUOTING_FIELDS = ("wire", "up_front")


def world_files(paths: list[Path]) -> list[Path]:
    return [
        file
        for path in paths
        for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])
    ]


def recording(seen: Json) -> Json:
    """What may be stored: of the fields that quote the harness, only the cost is kept."""
    return {field: value for field, value in seen.items() if field not in QUOTING_FIELDS}


def differences(recorded: Json, seen: Json) -> list[str]:
    wrong = [field for field in ("started", "tools", "deferred") if recorded[field] != seen[field]]
    if recorded.get("refused", False) != seen.get("refused", False):
        wrong.append("refused")
    for field in ("definition_tokens", "up_front_tokens"):
        cost = recorded.get(field)
        if cost is not None and abs(seen.get(field, 0) - cost) > TOKEN_TOLERANCE * cost:
            wrong.append(field)
    return [
        f"{field}: recorded {json.dumps(recorded.get(field))}, got {json.dumps(seen.get(field))}"
        for field in wrong
    ]
