//! `toolscore lint`, on tools written for these tests.

mod compatibility;
mod grades;
mod input;
mod live;
mod safety;
mod server_rules;
mod tool_rules;

use serde_json::{Value, json};

use crate::support::{Machine, Run};

const POOR: &str = include_str!("../../../fixtures/tools/poor.json");
const IMPROVED: &str = include_str!("../../../fixtures/tools/improved.json");

/// A tool that no rule objects to, with `changes` on top. A null takes a key out.
fn tool(changes: Value) -> Value {
    let mut tool = json!({
        "name": "get_room",
        "description": "Looks up one hotel room. Returns its beds and nightly price. \
                        Use it when a guest asks about a room.",
        "inputSchema": {
            "type": "object",
            "properties": {"door": {"type": "string", "description": "The number on the door."}},
        },
        "annotations": {"readOnlyHint": true},
    });
    let members = tool.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    tool
}

fn named(name: &str) -> Value {
    tool(json!({"name": name}))
}

fn described(description: &str) -> Value {
    tool(json!({"description": description}))
}

fn with_schema(schema: Value) -> Value {
    tool(json!({"inputSchema": schema}))
}

fn with_properties(properties: Value) -> Value {
    with_schema(json!({"type": "object", "properties": properties}))
}

/// Faultless tools that are unlike each other.
fn distinct(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Value> {
    let distinct_tool = |(n, name): (usize, _)| {
        let description =
            format!("Reads door a{n} b{n}. Returns c{n} d{n} g{n}. Use it when e{n} is f{n} h{n}.");
        tool(json!({"name": AsRef::<str>::as_ref(&name), "description": description}))
    };
    names.into_iter().enumerate().map(distinct_tool).collect()
}

fn numbered(count: usize) -> Vec<Value> {
    distinct((0..count).map(|n| format!("get_wing{n}")))
}

fn run(input: &str, flags: &[&str]) -> Run {
    Machine::new().run_with_input(&[&["lint", "--tools", "-"], flags].concat(), input)
}

fn lint(list: impl Into<Value>) -> Value {
    run(&list.into().to_string(), &["--json"]).exits(0).json()
}

fn findings<'r>(report: &'r Value, rule: &str) -> Vec<&'r Value> {
    report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == rule).collect()
}

/// Lints each tool alone. `rule` must fire on each of `hits`, with the given severity, and on none
/// of `misses`. Returns the findings on the hits.
#[track_caller]
fn assert_rule(rule: &str, hits: &[(&str, Value)], misses: &[Value]) -> Vec<Value> {
    assert_rule_beside(&[], rule, hits, misses)
}

/// The same, with `others` in each tool's list.
#[track_caller]
fn assert_rule_beside(
    others: &[Value],
    rule: &str,
    hits: &[(&str, Value)],
    misses: &[Value],
) -> Vec<Value> {
    let cases = hits.iter().map(|(severity, tool)| (Some(*severity), tool));
    let mut found = Vec::new();
    for (severity, tool) in cases.chain(misses.iter().map(|tool| (None, tool))) {
        let report = lint([std::slice::from_ref(tool), others].concat());
        let name = &report["tools"][0]["name"];
        let finding = findings(&report, rule).into_iter().find(|it| it["tool"] == *name);
        assert_eq!(finding.and_then(|it| it["severity"].as_str()), severity, "{rule} on {tool}");
        found.extend(finding.cloned());
    }
    found
}
