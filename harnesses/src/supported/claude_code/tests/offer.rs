use serde_json::{Value, json};

use super::{CLAUDE, USER, read, state};
use crate::document::Code;
use crate::model::offer::{Catalogue, Connected, ExtraKind, Fate, Offer};
use crate::testing::{listing, tool};

fn offer(settings: Value, servers: &[(&str, &Catalogue)]) -> Offer {
    let (_, session) = read(&[state(json!({})), (USER, settings)]);
    let connected =
        servers.iter().map(|&(name, catalogue)| Connected { entry: None, name, catalogue });
    session.offer(&connected.collect::<Vec<_>>())
}

#[test]
fn malformed_tools_cost_only_themselves() {
    let long = tool(&"x".repeat(122));
    let catalogue = listing([json!(null), json!([1]), json!({"name": "a"}), long, tool("a.b")]);
    let server = Connected { entry: None, name: "s", catalogue: &catalogue };
    let offer = CLAUDE.default_session().offer(&[server]);
    let diagnostics: Vec<Code> = offer.tools.iter().map(|tool| tool.diagnostics[0].code).collect();
    use Code::{NameTooLong, Renamed, ToolDropped};
    assert_eq!(diagnostics, [ToolDropped, ToolDropped, ToolDropped, NameTooLong, Renamed]);
    assert!(offer.tools[3].diagnostics[0].fix.text.ends_with("by 2"));
    assert_eq!(offer.tools.iter().filter(|tool| tool.reaches_model()).count(), 1);
}

#[test]
fn of_two_servers_with_one_name_the_first_loses_every_tool() {
    let (first, second) = (listing([tool("both"), tool("own")]), listing([tool("both")]));
    let offer = offer(json!({}), &[("a.b", &first), ("a_b", &second)]);
    let fates: Vec<&Fate> = offer.tools.iter().map(|tool| &tool.fate).collect();
    assert!(matches!(fates[..], [Fate::Replaced(2), Fate::Dropped(_), Fate::Deferred { .. }]));
}

#[test]
fn an_allow_rule_must_name_its_server_and_yields_to_ask() {
    let rules = json!({"allow": ["mcp__a__*", "mcp__*"], "ask": ["mcp__a__delete"]});
    let catalogue = listing([tool("add"), tool("delete")]);
    let offer = offer(json!({"permissions": rules}), &[("a", &catalogue), ("b", &catalogue)]);
    let approved: Vec<bool> = offer.tools.iter().map(|tool| tool.pre_approved.is_some()).collect();
    assert_eq!(approved, [true, false, false, false]);
}

#[test]
fn a_deny_rule_that_misses_its_server_is_reported() {
    let deny = ["mcp__a_b__add", "mcp__a.b", "mcp__a_b__gone", "mcp__elsewhere", "Bash(rm *)"];
    let offer = offer(json!({"permissions": {"deny": deny}}), &[("a.b", &listing([tool("add")]))]);
    let diagnostics = offer.diagnostics.iter().map(|found| (found.code, found.at.line));
    assert_eq!(diagnostics.collect::<Vec<_>>(), [5, 6].map(|line| (Code::UnmatchedFilter, line)));
}

#[test]
fn resource_tools_come_once_and_wait_with_the_rest() {
    let catalogue = Catalogue { offers_resources: true, ..listing([]) };
    let fixed = |settings: Value, kind: ExtraKind| -> usize {
        let extras = offer(settings, &[("a", &catalogue), ("b", &catalogue)]).extras;
        extras.iter().filter(|extra| extra.kind == kind).map(|extra| extra.wire.fixed_tokens).sum()
    };
    assert_eq!(fixed(json!({}), ExtraKind::OnDemand), 467);
    assert_eq!(fixed(json!({}), ExtraKind::UpFront), 0);
    assert_eq!(fixed(json!({"env": {"ENABLE_TOOL_SEARCH": "false"}}), ExtraKind::UpFront), 467);
}

#[test]
fn deferral_follows_the_model_and_the_size() {
    let defers = |model: &str, switch: &str, count: usize| {
        let wordy = |index: usize| {
            let mut tool = tool(&index.to_string());
            tool["description"] = "word ".repeat(800).into();
            tool
        };
        let settings = json!({"model": model, "env": {"ENABLE_TOOL_SEARCH": switch}});
        let offer = offer(settings, &[("a", &listing((0..count).map(wordy)))]);
        matches!(offer.tools[0].fate, Fate::Deferred { .. })
    };
    assert!(!defers("opus", "auto", 15));
    assert!(defers("opus", "auto", 60));
    assert!(defers("opus", "auto:0", 1));
    assert!(defers("claude-sonnet-4-6", "auto", 15));
    assert!(defers("claude-sonnet-4-5-20250929", "true", 1));
    assert!(!defers("claude-sonnet-4-20250514", "true", 1));
}
