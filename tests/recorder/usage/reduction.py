"""Takes the harness's own prose out of its records, and leaves their structure."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from usage.scenario import MARKER

FILLER = "..."
# An id, name, type, status, time, path or version.
WORD = re.compile(r"[\w./:@+-]{0,128}|/[\w./-]{0,200}", re.ASCII)
# What survives of any other string: markers, names in running text, and the words of a denial.
PHRASES = re.compile(
    "|".join(
        [
            rf"{MARKER}\w+",
            r"^\w+ \([\w-]+ MCP Server\)$",
            r"^- mcp__\w+$",
            r"Tool execution (?:denied by policy\.|was blocked)",
            r"The user rejected permission",
            r"user \w+ MCP tool call|MCP tool call cancelled",
            r"\(fork #\d+\)",
        ]
    ),
    re.MULTILINE,
)
SCHEMA_KEYS = {"input_schema", "inputSchema", "parameters", "parametersJsonSchema"}
# Lines that are large even when reduced, and say nothing about use.
BULKY = re.compile(r'"type":"(api-request|prompt_snapshot|skill_listing|agent_listing_delta)"')
TABLES = ("session", "message", "part", "session_v2", "session_message", "session_part")


def reduced(value: object) -> object:
    if isinstance(value, dict):
        return {key: {} if key in SCHEMA_KEYS else reduced(item) for key, item in value.items()}
    if isinstance(value, list):
        return [reduced(item) for item in value]
    if isinstance(value, str) and not WORD.fullmatch(value):
        return "\n".join(PHRASES.findall(value)) or FILLER
    return value


def reduced_json(text: str) -> str:
    return json.dumps(reduced(json.loads(text)), separators=(",", ":"))


def literal(cell: object) -> str:
    if cell is None:
        return "NULL"
    if isinstance(cell, int | float):
        return str(cell)
    text = str(cell)
    text = reduced_json(text) if text.startswith(("{", "[")) else str(reduced(text))
    return "'" + text.replace("'", "''") + "'"


def dump(database: Path) -> str:
    """The tables of conversations alone, so their foreign keys lead nowhere."""
    statements = ["PRAGMA foreign_keys = OFF"]
    with closing(sqlite3.connect(database)) as connection:
        schemas = dict(connection.execute("SELECT name, sql FROM sqlite_master"))
        for table in filter(schemas.__contains__, TABLES):
            statements.append(" ".join(schemas[table].split()))
            for row in connection.execute(f"SELECT * FROM {table}"):
                statements.append(f"INSERT INTO {table} VALUES ({', '.join(map(literal, row))})")
    return "".join(f"{statement};\n" for statement in statements)


def reduced_file(file: Path) -> tuple[str, str]:
    """The name and the text under which a record is stored."""
    if file.suffix == ".db":
        return f"{file.name}.sql", dump(file)
    text = file.read_text()
    if file.suffix not in (".json", ".jsonl"):
        return file.name, str(reduced(text))
    documents = [text] if file.suffix == ".json" else text.strip().split("\n")
    lines = map(reduced_json, documents)
    return file.name, "".join(f"{line}\n" for line in lines if not BULKY.search(line))
