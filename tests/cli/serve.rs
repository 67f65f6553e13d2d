//! `toolscore serve`, spoken to line by line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::installed::matrix::row;
use crate::installed::{stdio, tool, with_gemini};
use crate::support::{Machine, token};

struct Client {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    fn new(machine: &Machine, flags: &[&str]) -> Self {
        let mut command = machine.command(&[&["serve"], flags].concat());
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut client = Self { answers: BufReader::new(child.stdout.take().unwrap()), child };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", hello);
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let line = (&mut self.answers).lines().next().unwrap().unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn each_tool_answers_and_no_secret_comes_out() {
    let secret = token::opaque("serve");
    let machine = with_gemini(
        json!({"notes": {"command": "@SERVER@", "args": ["notes", "--token", secret]}}),
    );
    machine.write_json(
        "@PROJECT@/.mcp.json",
        json!({"mcpServers": {"far": {"url": format!("https://example.com/?key={secret}")}}}),
    );
    let mut client = Client::new(&machine, &[]);
    let cases = [
        ("installed", json!({"verbose": true}), "Gemini CLI loads 1 MCP server"),
        ("why", json!({"name": "notes"}), "`notes` loads in Gemini CLI"),
        ("check", json!({"files": [".mcp.json"]}), "url-without-type"),
        ("lint", json!({"tools": [tool("blank", "")]}), "missing-description"),
        ("name", json!({"name": "gihtub"}), "GitHub"),
    ];
    for (name, arguments, expected) in cases {
        let answer = client.call(name, arguments).unwrap();
        assert!(answer.contains(expected) && !answer.contains(&secret), "{name}: {answer}");
    }
}

#[test]
fn a_caller_cannot_choose_what_runs_or_is_read() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write_json("@HOME@/.mcp.json", json!({"mcpServers": {}}));
    let mut client = Client::new(&machine, &[]);
    let refused = [
        ("installed", json!({"launch": true})),
        ("why", json!({"name": "notes", "launch": true})),
        ("installed", json!({"project": "/"})),
        ("lint", json!({"tools": [], "server": machine.fill("@SERVER@ chosen")})),
        ("lint", json!({"tools": machine.fill("@REMOTE@/chosen")})),
        ("check", json!({"files": ["../../home/dev/.mcp.json"]})),
        ("test", json!({})),
    ];
    for (name, arguments) in refused {
        assert!(client.call(name, arguments.clone()).is_err(), "{name} {arguments}");
    }
    assert!(
        client.call("why", json!({"name": "--launch"})).unwrap_err().contains("no server is named")
    );
    assert!(machine.started().is_empty());
}

#[cfg(unix)]
#[test]
fn with_launch_it_lists_the_servers_and_itself_once() {
    let itself = json!({"command": "counted"});
    let machine = with_gemini(json!({"notes": stdio("notes"), "toolscore": itself}));
    let program = env!("CARGO_BIN_EXE_toolscore");
    machine.script(
        "@BIN@/counted",
        &format!("echo >>@ROOT@/starts; exec {program} serve --launch --system-root @ROOT@"),
    );

    let answer =
        Client::new(&machine, &["--launch"]).call("installed", json!({"launch": true})).unwrap();

    assert!(
        ["toolscore", "notes"].iter().all(|name| row(&answer, name)[0].starts_with('~')),
        "{answer}"
    );
    assert_eq!(machine.read("/starts"), "\n");
}

#[test]
fn a_long_answer_comes_in_pages() {
    let tools: Vec<Value> = (0..100).map(|n| tool(&format!("tool_{n}"), "")).collect();
    let machine = Machine::new();
    let mut client = Client::new(&machine, &[]);
    let mut page = |number: usize| {
        client.call("lint", json!({"tools": tools, "verbose": true, "page": number}))
    };

    let (first, second) = (page(1).unwrap(), page(2).unwrap());

    assert!(
        first.len() < 6100 && first.ends_with("Call again with \"page\": 2 for more."),
        "{first}"
    );
    assert_ne!(first.lines().next(), second.lines().next());
    assert!(page(999).unwrap_err().contains("ends with page"));
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn lint_grades_it_a_with_nothing_to_fix() {
    let command = format!("{} serve --system-root @ROOT@", env!("CARGO_BIN_EXE_toolscore"));

    let report =
        Machine::new().run(&["lint", "--server", &command, "--no-policy", "--json"]).json();

    assert_eq!(
        [&report["summary"]["grade"], &report["summary"]["tools"]],
        [&json!("A"), &json!(5)]
    );
    assert_eq!(report["findings"], json!([]));
}
