use serde_json::json;

use super::*;
use crate::document::{Code, merge_patch};
use crate::model::edit::{Edit, Trim};
use crate::model::offer::{Catalogue, Connected, Fate, Offer};
use crate::testing::{hiding, listing, tool};

/// The offer of the machine's first entry, as the server `notes`.
fn offer(files: &[(&str, Value)], catalogue: &Catalogue) -> Offer {
    read(files).1.offer(&[Connected { entry: Some(0), name: "notes", catalogue }])
}

fn codes(offer: &Offer) -> Vec<Code> {
    offer.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_lost_list_is_blamed_on_the_culprit_alone() {
    let with = |key: &str, value: Value| {
        let mut tool = tool("bad");
        tool[key] = value;
        tool
    };
    let boolean_property = json!({"type": "object", "properties": {"a/b": true}});
    let cases = [
        (json!(7), "/name"),
        (with("inputSchema", boolean_property), "/inputSchema/properties/a~1b"),
        (with("inputSchema", json!({"type": "object", "required": null})), "/inputSchema/required"),
        (with("description", json!(null)), "/description"),
        (with("annotations", json!({"readOnlyHint": "yes"})), "/annotations/readOnlyHint"),
    ];
    for (bad, pointer) in cases {
        let offer = offer(&[], &listing([tool("good"), bad]));
        assert!(offer.tools.iter().all(|tool| matches!(tool.fate, Fate::Dropped(_))));
        assert!(offer.tools[0].diagnostics.is_empty());
        let problem = &offer.tools[1].diagnostics[0];
        assert_eq!((problem.code, problem.pointer.as_str()), (Code::ListLost, pointer));
    }
}

#[test]
fn later_pages_are_neither_offered_nor_judged() {
    let paged = Catalogue { first_page: 1, ..listing([tool("first"), json!({})]) };
    let offer = offer(&[], &paged);
    assert_eq!(offer.tools.iter().map(|it| it.reaches_model()).collect::<Vec<_>>(), [true, false]);
    assert_eq!(codes(&offer), [Code::PagesIgnored]);
}

#[test]
fn the_limit_on_declarations_counts_the_built_in_tools() {
    let of = |count| offer(&[], &listing((0..count).map(|n| tool(&format!("t{n}")))));
    assert_eq!(codes(&of(496)), []);
    assert_eq!(codes(&of(497)), [Code::TooManyTools]);
}

#[test]
fn a_cut_name_says_how_much_to_shorten() {
    let offer = offer(&[], &listing([tool(&"a".repeat(60))]));
    let problem = &offer.tools[0].diagnostics[0];
    assert_eq!(problem.code, Code::NameTooLong);
    assert!(problem.message.contains("70 characters, 7 over the limit of 63"));
}

#[test]
fn trust_and_allow_lists_approve_in_advance() {
    let approved = |settings: Value| -> Vec<bool> {
        let offer = offer(&[(USER, settings)], &listing([tool("get"), tool("add")]));
        offer.tools.iter().map(|tool| tool.pre_approved.is_some()).collect()
    };
    assert_eq!(approved(servers(json!({"notes": {"command": "x"}}))), [false, false]);
    assert_eq!(approved(servers(json!({"notes": {"command": "x", "trust": true}}))), [true, true]);
    assert_eq!(approved(json!({"tools": {"allowed": ["mcp_notes_get"]}})), [true, false]);
}

#[test]
fn filters_that_match_nothing_are_reported() {
    let settings = json!({
        "mcpServers": {"notes": {"command": "x", "includeTools": ["get(id)", "add_*"]}},
        "tools": {"exclude": ["mcp_notes_gone", "mcp_notes_*", "mcp_other_get", "web_fetch"]},
    });
    let offer = offer(&[(USER, settings)], &listing([tool("get")]));
    let lines = offer.diagnostics.iter().map(|diagnostic| diagnostic.at.line);
    assert_eq!(lines.collect::<Vec<_>>(), [7, 13]);
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn a_trim_extends_the_lists_as_written_and_uses_no_deprecated_key() {
    let user = json!({"mcp": {"excluded": ["$OLD"]}, "tools": {"exclude": ["web_fetch"]}});
    let notes = json!({"command": "a", "excludeTools": ["$MORE"]});
    let project = servers(json!({"notes": notes, "spare": {"command": "b"}}));
    let (setup, session) = read(&[(USER, user), (PROJECT, project)]);
    let hide = hiding(0, "add", "mcp_notes_add").hide;
    let edits = session.edits(&setup.entries, &Trim { switch_off: vec![1], hide, defer: true });
    let merged = |edit: &Edit| match edit {
        Edit::Patch { path, patches } => (path.display().to_string(), merge_patch(patches)),
        _ => panic!("expected a patch"),
    };
    let expected = [
        (USER.to_owned(), json!({"mcp": {"excluded": ["$OLD", "spare"]}})),
        (PROJECT.to_owned(), servers(json!({"notes": {"excludeTools": ["$MORE", "add"]}}))),
    ];
    assert_eq!(edits.iter().map(merged).collect::<Vec<_>>(), expected);
    assert!(session.edits(&setup.entries, &Trim { defer: true, ..Trim::default() }).is_empty());
}
