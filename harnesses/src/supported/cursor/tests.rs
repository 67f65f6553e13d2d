//! What `check`, `lint` and `trim` get from Cursor.

use serde_json::json;

use super::Cursor;
use super::profile::SERVERS_FILE;
use crate::document::Code::{self, *};
use crate::harness::Harness;
use crate::model::edit::{Edit, Trim};
use crate::model::offer::{Catalogue, Connected};
use crate::testing::{check_file, found, hiding, host};

const CURSOR: &dyn Harness = &Cursor;

fn check(file: &str, text: &str) -> Vec<(Code, u32)> {
    assert!(CURSOR.profile().project_files.contains(&file));
    found(&check_file(CURSOR, &format!("/srv/project/{file}"), text))
}

#[test]
fn comments_and_a_url_without_a_type_are_no_problem() {
    let text = "// Ours.\n{\"mcpServers\": {\"a\": {\"url\": \"https://x.test\", \"auth\": {}},}}";
    assert_eq!(check(SERVERS_FILE, text), []);
}

#[test]
fn faults_are_found_on_their_line() {
    let entry = |members: &str| format!("{{\"mcpServers\": {{\n\"a\": {{\n{members}}}}}}}");
    for (text, found) in [
        (entry(r#""command": "x", "disabled": true"#), (IgnoredLaunchKey, 3)),
        (entry(r#""command": "x", "cwd": "sub""#), (IgnoredLaunchKey, 3)),
        (entry(r#""command": "x", "args": "y""#), (InvalidEntry, 3)),
        (entry(r#""args": []"#), (InvalidEntry, 2)),
        (entry(r#""command": "x" "args": []"#), (FileRejected, 3)),
        (entry(r#""command": "x"}, "a": {"command": "y""#), (RepeatedKey, 3)),
        (entry(r#""command": "x""#).replace("mcpServers", "servers"), (UnreadKey, 1)),
        ("{\n\"a\": {\"command\": \"x\"}}".to_owned(), (UnreadKey, 2)),
        ("{\n\"mcpServers\": []}".to_owned(), (FileRejected, 2)),
    ] {
        assert_eq!(check(SERVERS_FILE, &text), [found], "{text}");
    }
    let misplaced = check(".cursor/settings.json", &entry(r#""command": "x""#));
    assert_eq!(misplaced, [(UnreadFile, 1)]);
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn trimming_gives_steps_with_names_quoted_for_a_shell() {
    let host = host(&[
        ("/home/dev/.cursor/mcp.json", r#"{"mcpServers": {"a b": {"command": "x"}}}"#),
        ("/home/dev/.cursor/projects/srv-project/.workspace-trusted", ""),
    ]);
    let (setup, session) = CURSOR.setup(&host);
    let hide = hiding(0, "t", "").hide;
    let edits = session.edits(&setup.entries, &Trim { switch_off: vec![0], hide, defer: true });
    let [Edit::Step(off), Edit::Step(hide)] = &edits[..] else { panic!("not two steps") };
    assert!(off.ends_with("run `agent mcp disable 'a b'`"), "{off}");
    assert!(hide.ends_with("open `a b` and switch off `t`"), "{hide}");
}

#[test]
fn sixty_characters_of_names_are_one_too_many() {
    let tools = [49, 50].map(|length| json!({"name": "t".repeat(length)})).to_vec();
    let catalogue = Catalogue { tools, ..Catalogue::default() };
    let server = Connected { entry: None, name: "0123456789", catalogue: &catalogue };
    let offer = CURSOR.default_session().offer(&[server]);
    assert!(offer.tools[0].diagnostics.is_empty());
    assert!(offer.tools[1].diagnostics[0].fix.text.ends_with("by 1"));
}
