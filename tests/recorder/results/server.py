"""A stdio server with the scenario's tools. A call's `text` is SHAPE:SIZE, and gets such a result.

The usual mock server has its results before it starts, and a search chooses sizes as it goes.
"""

import json
import sys
from typing import cast

from results import texts
from usage import scenario
from world import Json

METHOD_NOT_FOUND = {"code": -32601, "message": "Method not found"}


def outcome(server: str, method: str, params: Json) -> Json:
    if method == "initialize":
        version = min(params["protocolVersion"], "2025-11-25")
        info = {"serverInfo": {"name": server, "version": "1.0.0"}, "capabilities": {"tools": {}}}
        return {"result": {"protocolVersion": version, **info}}
    if method == "tools/list":
        return {"result": {"tools": scenario.catalogue(server)["tools"]}}
    if method == "tools/call":
        shape, size = params["arguments"]["text"].split(":")
        text = texts.text(cast("texts.Shape", shape), int(size))
        return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"result": {}} if method == "ping" else {"error": METHOD_NOT_FOUND}


def main(server: str) -> None:
    for message in map(json.loads, sys.stdin):
        if "id" in message and "method" in message:
            answer = outcome(server, message["method"], message.get("params", {}))
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
