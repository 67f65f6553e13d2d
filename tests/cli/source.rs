//! `toolscore lint --source`, on Python written for these tests.

use serde_json::{Value, json};

use crate::support::{Machine, Run, token};

const HEAD: &str = "from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel, Field
from typing import Annotated, Literal, Optional
mcp = FastMCP('hotel')
";

/// A tool that no rule objects to.
const GOOD: &str = "
@mcp.tool(annotations={'readOnlyHint': True})
def get_room(door: str = Field(description='The number on the door.')):
    '''Looks up one hotel room. Returns its beds and price. Use it when a guest asks about one.'''
";

fn run(files: &[(&str, &str)], flags: &[&str]) -> Run {
    let machine = Machine::new();
    for (path, text) in files {
        machine.write(&format!("@PROJECT@/{path}"), text);
    }
    machine.run(&[&["lint", "--source", "."], flags].concat())
}

fn server(body: &str, flags: &[&str]) -> Run {
    run(&[("server.py", &format!("{HEAD}{body}"))], flags)
}

fn report(body: &str) -> Value {
    server(body, &["--json"]).exits(0).json()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn every_way_to_register_is_found() {
    let report = report(
        "
from fastmcp.tools import Tool
from pydantic_ai import Agent
PREFIX = 'room'
@mcp.tool
def bare(): pass
@mcp.tool(name=f'{PREFIX}_named', description='Given ' + 'here.')
async def other():
    'Not this.'
def plain(): pass
mcp.tool()(plain)
mcp.add_tool(plain, name='added')
mcp.add_tool(Tool.from_function(plain, name='wrapped'))
class Desk:
    def register(self, app):
        app.tool(self.ring)
    def ring(self, times: int): pass
@mcp.resource('a://b')
def resource(): pass
agent = Agent()
@agent.tool
def of_an_agent(): pass
",
    );
    let names = ["bare", "room_named", "plain", "added", "wrapped", "ring"];
    assert_eq!(column(&report["tools"], "name"), names);
    assert_eq!(report["tools"][1]["definition"]["description"], "Given here.");
    assert_eq!(report["tools"][5]["definition"]["inputSchema"]["required"], json!(["times"]));
    assert_eq!(report["server"]["name"], "hotel");
    assert_eq!(report["unknown"], json!([]));
}

#[test]
fn a_subclass_of_a_server_is_a_server() {
    let text = "
from fastmcp import FastMCP
class LoggingMCP(FastMCP[None]):
    def tool(self, *args, **options):
        return super().tool(*args, **options)
desk = LoggingMCP('desk')
@desk.tool()
def ring(): pass
desk.mount(other)
";
    let report = run(&[("server.py", text)], &["--json"]).json();
    assert_eq!(column(&report["tools"], "name"), ["ring"]);
    assert_eq!(report["server"]["name"], "desk");
    let causes = column(&report["unknown"], "cause");
    assert_eq!(causes, ["tools are added, renamed or removed at run time"]);
}

#[test]
fn hints_become_a_schema() {
    let report = report(
        "
class Guest(BaseModel):
    'Who stays.'
    name: str = Field(..., alias='fullName')
    partner: Optional['Guest'] = None
@mcp.tool()
def book(
    ctx: Optional[Context],
    guest: Guest,
    nights: Annotated[int, Field(description='How long.', ge=1)],
    view: Literal['sea', 'yard'] = 'sea',
    *,
    tags: list[str] | None = Field(None, description='Labels.'),
):
    '''Books a room.

    Twice indented:
        here
    '''
",
    );
    let definition = &report["tools"][0]["definition"];
    let schema = &definition["inputSchema"];
    assert_eq!(definition["description"], "Books a room.\n\nTwice indented:\n    here");
    let tags = json!([{"type": "array", "items": {"type": "string"}}, {"type": "null"}]);
    let expected = json!({
        "guest": {"$ref": "#/$defs/Guest"},
        "nights": {"type": "integer", "description": "How long.", "minimum": 1, "title": "Nights"},
        "view": {"type": "string", "enum": ["sea", "yard"], "default": "sea", "title": "View"},
        "tags": {"anyOf": tags, "description": "Labels.", "default": null, "title": "Tags"},
    });
    assert_eq!(schema["properties"], expected);
    assert_eq!(schema["required"], json!(["guest", "nights"]));
    let guest = &schema["$defs"]["Guest"];
    assert_eq!(guest["required"], json!(["fullName"]));
    assert_eq!(guest["properties"]["partner"]["anyOf"][0]["$ref"], "#/$defs/Guest");
}

#[test]
fn low_level_tools_are_read_across_files() {
    let models = "
import enum, pydantic
class Names(str, enum.Enum):
    LOG = 'git_log'
class Log(pydantic.BaseModel):
    count: int = 10
";
    let server = "
from mcp import types
from mcp.server import Server
from .models import Log
from app import models
app = Server('git')
@app.list_tools()
async def tools():
    return [
        types.Tool(name=models.Names.LOG.value, inputSchema=Log.model_json_schema(),
                   annotations=types.ToolAnnotations(read_only_hint=True)),
        types.Tool(name='git_tag', inputSchema={'type': 'object', 'required': ['tag']}),
    ]
";
    let report = run(&[("app/models.py", models), ("app/server.py", server)], &["--json"]).json();
    assert_eq!(column(&report["tools"], "name"), ["git_log", "git_tag"]);
    let log = &report["tools"][0]["definition"];
    assert_eq!(log["inputSchema"]["properties"]["count"]["default"], 10);
    assert_eq!(log["annotations"], json!({"readOnlyHint": true}));
    assert_eq!(report["unknown"], json!([]));
    let findings = report["findings"].as_array().unwrap();
    let found = findings.iter().find(|it| it["rule"] == "required-not-in-schema").unwrap();
    assert_eq!(
        (&found["path"], &found["line"]),
        (&json!(std::path::Path::new("app").join("server.py")), &json!(12))
    );
}

#[test]
fn what_is_unknown_raises_no_finding() {
    let report = report(
        "
from elsewhere import Filter, hints, load
@mcp.tool(description=load('a'), annotations=hints())
def get_guest(data: str): pass
@mcp.tool()
def book(where: Filter, bare: str, told: str = Field(description=load('b'))):
    'Books a hotel room. Returns the code of the booking desk. Use it when a hotel guest wants a bed.'
@mcp.tool(name=load('c'))
def nameless(): pass
",
    );
    assert_eq!(column(&report["findings"], "rule"), ["param-no-description"]);
    assert!(report["findings"][0]["message"].as_str().unwrap().starts_with("`bare` has no"));
    assert_eq!(report["tools"][0]["effect"], "unknown");
    assert_eq!(report["tools"][0]["complete"], false);
    let unknown = &report["unknown"];
    assert_eq!((&unknown[0]["tool"], &unknown[0]["line"]), (&Value::Null, &json!(13)));
    assert_eq!(unknown[1]["pointers"], json!(["/description", "/annotations"]));
    let parts = ["/inputSchema/properties/where", "/inputSchema/properties/told/description"];
    assert_eq!(unknown[2]["pointers"], json!(parts));
    assert!(report["notes"].to_string().contains("Unknown: server.py:13"));
}

#[test]
fn a_gate_passes_only_when_all_is_known() {
    let computed = [
        "mcp.add_tool(make())",
        "mcp.mount(other)",
        "TEXT = 'a'\nTEXT += more\n@mcp.tool(description=TEXT)\ndef ring_bell(): pass",
    ];
    for gate in [["--fail-on", "high"], ["--fail-under", "B"], ["--max-tokens", "900"]] {
        server(GOOD, &gate).exits(0);
        for extra in computed {
            let run = server(&format!("{GOOD}{extra}"), &gate).exits(3);
            assert!(run.stdout.contains("Unknown from the source"), "{run}");
        }
    }
    let undescribed = "@mcp.tool()\ndef ring(): pass\nmcp.add_tool(make())";
    server(undescribed, &["--fail-on", "high"]).exits(1);
}

#[test]
fn a_syntax_error_is_named_and_the_rest_goes_on() {
    let broken = "x = 1\ndef f(private_word:\n";
    let run = run(&[("broken.py", broken), ("server.py", &format!("{HEAD}{GOOD}"))], &["--json"]);
    let report = run.json();
    assert_eq!(column(&report["tools"], "name"), ["get_room"]);
    assert_eq!(report["unknown"][0]["path"], "broken.py");
    assert!(report["unknown"][0]["line"].as_u64() >= Some(2));
    assert!(column(&report["unknown"], "cause")[0].starts_with("syntax error: "));
    assert!(!run.stdout.contains("private_word"));
}

#[test]
fn input_without_python_tools_is_refused() {
    for file in [("index.ts", "server.tool('a')"), ("empty.py", ""), ("broken.py", "def (")] {
        let run = run(&[file], &[]).exits(2);
        assert!(run.stderr.contains("--server") && run.stderr.contains("--tools"), "{run}");
    }
}

#[test]
fn tests_and_environments_are_skipped() {
    let text = format!("{HEAD}{GOOD}");
    let paths = ["server.py", "tests/a.py", "test_a.py", "env/lib/a.py", ".tox/a.py", "out/a.py"];
    let mut files = paths.map(|path| (path, text.as_str())).to_vec();
    files.extend([("env/pyvenv.cfg", ""), (".gitignore", "out/")]);
    assert_eq!(run(&files, &["--json"]).json()["summary"]["tools"], 1);
}

#[test]
fn two_servers_may_share_a_name() {
    let text = format!("{HEAD}{GOOD}");
    let report = run(&[("a.py", &text), ("b.py", &text)], &["--json"]).json();
    assert!(!column(&report["findings"], "rule").contains(&"duplicate-name"));
    assert_eq!(column(&report["unknown"], "path"), ["b.py"]);
}

#[test]
fn secrets_in_the_source_are_masked() {
    let (shaped, opaque) = (token::github("source"), token::opaque("source"));
    let body = format!(
        "API_KEY = '{opaque}'\n@mcp.tool()\ndef ring(key: str = API_KEY):\n    'Use {shaped}.'"
    );
    let run = server(&body, &["--json"]).exits(0);
    assert!(!run.stdout.contains(&shaped) && !run.stdout.contains(&opaque), "{run}");
    assert!(column(&run.json()["findings"], "rule").contains(&"secret-in-definition"));
}

#[test]
fn deep_or_runaway_source_costs_only_itself() {
    let doubling: String = (1..60).map(|n| format!("T{n} = T{0} + T{0}\n", n - 1)).collect();
    let tool = |argument: &str| format!("@mcp.tool()\ndef ring(a: {argument}): pass\n");
    let hostile = [
        format!("x = {}", "[".repeat(100_000)),
        format!("x = 1{}", "+1".repeat(100_000)),
        format!("x = {}1", "lambda a, b: ".repeat(20_000)),
        format!("X = {}1\n{}", "-".repeat(4900), tool("X")),
        format!("T0 = 'text'\n{doubling}{}", tool("str = T59")),
        format!("A = B\nB = A\n{}", tool("A")),
        format!("A = 'A'\n{}", tool("A")),
        format!("class A(A, A): pass\n{}", tool("A")),
    ];
    for text in hostile {
        let files = [("a.py", text.as_str()), ("server.py", &format!("{HEAD}{GOOD}"))];
        let report = run(&files, &["--json"]).exits(0).json();
        assert!(column(&report["tools"], "name").contains(&"get_room"));
        assert_eq!(report["unknown"][0]["path"], "a.py");
    }
}

/// The expected texts are those that FastMCP 3.4 lists. The official SDK keeps a docstring whole.
#[test]
fn fastmcp_ends_a_description_at_its_first_section() {
    let styles = [
        "Args:\n    door (int): The number\n        on it.\n    own: Lost.\n\nReturns:\n    A key.",
        "Note:\n    Lost.\n\nParameters:\n    door: The number\n        on it.",
        "Parameters\n----------\ndoor : int\n    The number\n    on it.\n\nReturns\n-------\nstr",
        ":param int door: The number\n    on it.\n:returns: A key.",
    ];
    let definition = |package: &str, sections: &str| {
        let docstring = format!("Opens a room.\n\nKnock first.\n\n{sections}");
        let text = format!(
            "from {package} import FastMCP\nfrom pydantic import Field\n@FastMCP().tool()\n\
             def open(door, own=Field(description='Kept.')):\n    '''{docstring}'''"
        );
        let mut report = run(&[("server.py", &text)], &["--json"]).json();
        (report["tools"][0]["definition"].take(), docstring)
    };
    for sections in styles {
        let (cut, _) = definition("fastmcp", sections);
        assert_eq!(cut["description"], "Opens a room.\n\nKnock first.", "{sections}");
        let properties = &cut["inputSchema"]["properties"];
        assert_eq!(properties["door"]["description"], "The number\non it.", "{sections}");
        assert_eq!(properties["own"]["description"], "Kept.");
    }
    for (package, sections) in [("mcp.server", styles[0]), ("fastmcp", "Returns:\n    A key.")] {
        let (whole, docstring) = definition(package, sections);
        assert_eq!(whole["description"], docstring);
    }
}

#[test]
fn mounted_servers_are_one_list_with_their_prefixes() {
    let read = |mounts: &str| {
        let servers = "spa = load()\ndesk = FastMCP('desk')\nbar = FastMCP('bar')\n\
                       @desk.tool\ndef ring(): pass\n@bar.tool()\ndef pour(): pass\n";
        report(&format!("{servers}desk.mount(bar, 'bar')\n{mounts}"))
    };
    let report = read("mcp.mount(desk, namespace='desk')");
    assert_eq!(column(&report["tools"], "name"), ["desk_ring", "desk_bar_pour"]);
    assert_eq!((&report["server"]["name"], &report["unknown"]), (&json!("hotel"), &json!([])));

    let report = read("mcp.mount(desk)\n@mcp.tool\ndef ring(): pass");
    assert!(column(&report["findings"], "rule").contains(&"duplicate-name"));

    for unclear in [
        "mcp.mount(desk, namespace=spa)",
        "mcp.mount(desk, tool_names={'ring': 'call'})",
        "if spa: mcp.mount(desk)",
        "mcp.mount(desk)\nmcp.mount(desk, 'again')",
        "mcp.mount(desk)\nbar.mount(mcp)",
        "mcp.mount(desk)\n@spa.tool\ndef steam(): pass",
    ] {
        assert_ne!(read(unclear)["unknown"], json!([]), "{unclear}");
    }
}

#[test]
fn a_grade_that_leaves_something_out_says_so() {
    let known = "@mcp.tool()\ndef get_room(number: int) -> str:\n    \"Returns a room.\"\n";
    let computed = "@mcp.tool(description=describe())\ndef get_room(number: int) -> str: ...\n";

    for (body, complete) in [(known, true), (computed, false)] {
        assert_eq!(server(body, &["--json"]).json()["complete"], complete);
        assert_eq!(server(body, &[]).stdout.contains(": partial grade "), !complete);
    }
}
