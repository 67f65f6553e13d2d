use harnesses::model::entry::Transport;

use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "sse-transport",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "An entry uses the old HTTP+SSE transport.",
    why: "The protocol has replaced it with Streamable HTTP, and servers and harnesses are \
        dropping it.",
    example: r#""type": "sse", "url": "https://mcp.example.com/sse""#,
    fix: "Use the server's Streamable HTTP endpoint, usually `/mcp`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let message =
        "the server is reached over the old HTTP+SSE transport, which is being phased out";
    let old = subject.live_entries().filter(|entry| entry.transport == Some(Transport::Sse));
    old.map(|entry| {
        RULE.finding(message, "Use its Streamable HTTP endpoint if it has one").entry(entry)
    })
    .collect()
}
