//! Starting and contacting servers. `fixtures/mock_server/script.rs` explains the `on` scripts.

mod clients;
mod hostile;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod processes;
mod protocol;
mod remote;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Machine, Run};

const AUDIT: [&str; 4] = ["installed", "--launch", "--remote", "--json"];

/// A machine whose Claude Code has the servers that a test adds.
struct Bench {
    machine: Machine,
    servers: Value,
}

struct Report(Value);

impl Bench {
    fn new() -> Self {
        Self { machine: Machine::new(), servers: json!({}) }
    }

    fn entry(&mut self, name: &str, entry: Value) -> &mut Self {
        self.servers[name] = entry;
        let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
        let config = json!({"mcpServers": self.servers, "projects": projects});
        self.machine.write_json("@HOME@/.claude.json", config);
        self
    }

    /// Gives `behaviour` one tool, unless it has its own.
    fn behave(&mut self, tag: &str, mut behaviour: Value) -> &mut Self {
        behaviour.as_object_mut().unwrap().entry("tools").or_insert(json!([tool("look")]));
        self.machine.catalogue(tag, behaviour);
        self
    }

    fn stdio(&mut self, name: &str, behaviour: Value) -> &mut Self {
        self.behave(name, behaviour).entry(name, json!({"command": "@SERVER@", "args": [name]}))
    }

    fn shell(&mut self, name: &str, script: &str) -> &mut Self {
        self.entry(name, json!({"command": "/bin/sh", "args": ["-c", script]}))
    }

    fn remote(&mut self, kind: &str, name: &str, behaviour: Value) -> &mut Self {
        let entry = json!({"type": kind, "url": format!("@REMOTE@/{name}")});
        self.behave(name, behaviour).entry(name, entry)
    }

    fn http(&mut self, name: &str, behaviour: Value) -> &mut Self {
        self.remote("http", name, behaviour)
    }

    fn audit(&self) -> Report {
        self.audit_with(&[])
    }

    fn audit_with(&self, flags: &[&str]) -> Report {
        self.machine.run(&[&AUDIT, flags].concat()).into()
    }

    /// Whether linting a stdio server gives a finding of that rule.
    fn has_finding(&self, tag: &str, rule: &str) -> bool {
        let lint = self.machine.run(&["lint", "--json", "--server", &format!("@SERVER@ {tag}")]);
        lint.json()["findings"].as_array().unwrap().iter().any(|finding| finding["rule"] == rule)
    }

    fn starts(&self, tag: &str) -> usize {
        self.machine.lab().contacts().iter().filter(|contact| contact["tag"] == tag).count()
    }

    fn methods(&self, tag: &str) -> Vec<String> {
        self.machine.lab().methods(tag)
    }

    /// `{method, path, headers}` of each HTTP request.
    fn requests(&self, tag: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.machine.path("/lab/requests.jsonl")).unwrap_or_default();
        let requests = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        requests.filter(|request| request["tag"] == tag).collect()
    }
}

impl From<Run> for Report {
    #[track_caller]
    fn from(run: Run) -> Self {
        Self(run.exits(0).json())
    }
}

impl Report {
    #[track_caller]
    fn server(&self, name: &str) -> &Value {
        let mut servers = self.0["servers"].as_array().unwrap().iter();
        servers.find(|server| server["name"] == name).unwrap_or_else(|| panic!("no server {name}"))
    }

    /// The tools that Claude Code gets from a server, which must have been listed.
    #[track_caller]
    fn tools(&self, name: &str) -> Vec<&str> {
        assert_eq!(self.server(name)["status"], "listed", "{:#}", self.server(name));
        let load = self.0["harnesses"]["claude-code"]["load"].as_array().unwrap().iter();
        load.filter(|it| it["server"] == name).map(|it| it["tool"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn assert_status(&self, name: &str, status: &str, cause: &str) {
        let server = self.server(name);
        assert_eq!(server["status"], status, "{server:#}");
        let reason = server["configured_in"][0]["reason"].as_str().unwrap();
        assert!(reason.contains(cause), "no `{cause}` in `{reason}`");
    }

    #[track_caller]
    fn assert_failed(&self, name: &str, cause: &str) {
        self.assert_status(name, "failed", cause);
        let entry = &self.server(name)["configured_in"][0];
        assert!(entry["fix"].is_string() || entry["stderr"].is_string(), "no next step: {entry}");
    }

    fn stderr(&self, name: &str) -> &str {
        self.server(name)["configured_in"][0]["stderr"].as_str().unwrap()
    }
}

fn tool(name: &str) -> Value {
    json!({"name": name, "description": "Looks.", "inputSchema": {"type": "object"}})
}

/// A behaviour with one script.
fn on(trigger: &str, steps: Value) -> Value {
    json!({"on": {trigger: steps}})
}

/// A step that writes one JSON-RPC message.
fn send(mut message: Value) -> Value {
    message["jsonrpc"] = "2.0".into();
    json!({"write": format!("{message}\n").replace("\"@ID@\"", "@ID@")})
}

/// A step that writes an HTTP response, or the start of one. The body lasts until the script ends.
fn respond(status: u16, header: &str, body: &str) -> Value {
    json!({"write": format!("HTTP/1.1 {status} \r\nconnection: close\r\n{header}\r\n\r\n{body}")})
}

const JSON: &str = "content-type: application/json";
const EVENTS: &str = "content-type: text/event-stream";
/// A reply to `tools/list`, around the value of `default` in its one tool's schema.
const BEFORE_VALUE: &str = r#"{"jsonrpc":"2.0","id":@ID@,"result":{"tools":[{"name":"look","inputSchema":{"type":"object","default":"#;
const AFTER_VALUE: &str = "}}]}}\n";
