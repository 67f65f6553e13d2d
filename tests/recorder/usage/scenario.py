"""What every harness is made to do: the servers, and the calls of each turn."""

from typing import Literal, NamedTuple

from world import Json

MARKER = "PRIVATE-"
"""Begins every prompt, argument, result and reply."""

Start = Literal["new", "resume", "fork"]


class Tool(NamedTuple):
    server: str
    name: str


class Turn(NamedTuple):
    """One prompt. A resume or a fork takes up the project's latest session."""

    start: Start
    project: str
    calls: list[Tool]


LIST_ISSUES = Tool("issue-tracker", "list_issues")
FAILING = Tool("issue-tracker", "get_issue")
GET_NOTE = Tool("notes", "get_note")
ADD_NOTE = Tool("notes", "add_note")
DENIED = Tool("notes", "delete_note")
FORECAST = Tool("weather", "get_forecast")

TOOLS = [LIST_ISSUES, FAILING, GET_NOTE, ADD_NOTE, DENIED, FORECAST]
SERVERS = sorted({tool.server for tool in TOOLS})

# A denial ends the turn in some harnesses, so it comes last.
TURNS = [
    Turn("new", "/srv/project", [GET_NOTE, GET_NOTE, LIST_ISSUES, FAILING]),
    Turn("resume", "/srv/project", [ADD_NOTE]),
    Turn("fork", "/srv/project", [LIST_ISSUES]),
    Turn("new", "/srv/blog", [GET_NOTE, DENIED]),
]
PROJECTS = sorted({turn.project for turn in TURNS})


def catalogue(server: str) -> Json:
    tools = [tool for tool in TOOLS if tool.server == server]
    return {
        "tools": [definition(tool) for tool in tools],
        "calls": {tool.name: [{"result": result(tool)}] for tool in tools},
    }


def definition(tool: Tool) -> Json:
    schema = {"type": "object", "properties": {"text": {"type": "string"}}}
    return {"name": tool.name, "description": f"Does {tool.name}.", "inputSchema": schema}


def result(tool: Tool) -> Json:
    fails = tool == FAILING
    text = MARKER + ("error" if fails else "result")
    return {"content": [{"type": "text", "text": text}], "isError": fails}
