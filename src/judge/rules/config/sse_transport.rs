use harnesses::model::entry::Transport;

use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "sse-transport",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "An entry uses the old HTTP+SSE transport. Medium if its URL ends in `/sse` and the \
        harness lacks that transport.",
    why: "The protocol has replaced it with Streamable HTTP, and servers and harnesses are \
        dropping it.",
    example: r#""type": "sse", "url": "https://mcp.example.com/sse""#,
    fix: "Use the server's Streamable HTTP endpoint, usually `/mcp`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let message =
        "the server is reached over the old HTTP+SSE transport, which is being phased out";
    let old = subject.live_entries().filter(|entry| entry.transport == Some(Transport::Sse));
    let fix = "Use its Streamable HTTP endpoint if it has one";
    let lacking = subject.diagnosed(Kind::Transport, &RULE).into_iter();
    let lacking = lacking.map(|finding| finding.severity(Severity::Medium));
    old.map(|entry| RULE.finding(message, fix).entry(entry)).chain(lacking).collect()
}
