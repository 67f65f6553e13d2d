//! What `check` and `trim` get from the described harnesses.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::document::Code::{self, *};
use crate::document::apply;
use crate::host::{Host, Memory};
use crate::model::edit::{Edit, HiddenTool, Trim};
use crate::model::offer::{Catalogue, Connected};
use crate::testing::{check_file, found, hiding, host, patched};
use crate::{Harness, all};

fn harness(id: &str) -> &'static dyn Harness {
    all().into_iter().find(|it| it.profile().id == id).unwrap()
}

/// The kind and the line of each problem in a project's file.
fn check(id: &str, file: &str, text: &str) -> Vec<(Code, u32)> {
    assert!(harness(id).profile().project_files.contains(&file));
    found(&check_file(harness(id), &format!("/srv/project/{file}"), text))
}

#[test]
fn correct_files_have_no_problem() {
    let local = json!({"command": "npx", "args": ["x@1"], "env": {"A": "b"}});
    let usual = json!({"mcpServers": {"a": local}});
    let vscode = json!({"type": "http", "url": "https://x.test", "gallery": true, "version": "1"});
    let zed = json!({"a": {"command": {"path": "x", "args": []}}, "b": {"settings": {"k": "v"}}});
    for (id, file, content) in [
        ("vscode", ".vscode/mcp.json", json!({"inputs": [], "servers": {"a": local, "b": vscode}})),
        ("copilot-cli", ".github/mcp.json", json!({"a": local})),
        ("windsurf", ".devin/mcp_config.json", usual.clone()),
        ("zed", ".zed/settings.json", json!({"tab_size": 2, "context_servers": zed})),
        ("zed", ".zed/settings.json", json!({"tab_size": 2})),
        ("kiro", ".kiro/settings/mcp.json", usual.clone()),
        ("amp", ".amp/settings.jsonc", json!({"amp.mcpServers": {"a": local}})),
        ("antigravity", ".agents/mcp_config.json", usual.clone()),
    ] {
        assert_eq!(check(id, file, &content.to_string()), [], "{file}");
    }
}

#[test]
fn faults_are_found_on_their_line() {
    let usual = "{\n\"mcpServers\": {\"a\": {\"command\": \"x\"}}}";
    assert_eq!(check("vscode", ".vscode/mcp.json", usual), [(UnreadKey, 2)]);
    assert_eq!(check("zed", ".zed/settings.json", usual), [(UnreadKey, 2)]);
    assert_eq!(check("kiro", ".kiro/mcp.json", usual), [(UnreadFile, 2)]);
    assert_eq!(check("copilot-cli", ".github/mcp.json", "{\n// no\n}"), [(FileRejected, 2)]);
    let wrong_type = "{\"servers\": {\"a\": {\"command\": \"x\",\n\"type\": \"local\"}}}";
    assert_eq!(check("vscode", ".vscode/mcp.json", wrong_type), [(InvalidEntry, 2)]);
}

#[test]
fn a_misspelt_key_is_renamed_unless_that_needs_a_decision() {
    let file = "/srv/project/.kiro/settings/mcp.json";
    let text = |members| format!(r#"{{"mcpServers": {{"a": {{"command": "x", {members}}}}}}}"#);
    for (members, fixed) in [
        (r#""arsg" : ["y"] /* why */"#, r#""args" : ["y"] /* why */"#),
        (r#""arsg": ["y"], "args": []"#, r#""arsg": ["y"], "args": []"#),
        (r#""autoAprove": ["y"]"#, r#""autoAprove": ["y"]"#),
    ] {
        let problems = check_file(harness("kiro"), file, text(members)).problems;
        let bytes = apply(Path::new(file), text(members).as_bytes(), &problems[0].fix.patches);
        assert_eq!(String::from_utf8(bytes.unwrap()).unwrap(), text(fixed));
    }
}

#[test]
fn a_shared_file_is_no_project_file_and_shows_no_harness() {
    let host = host(&[
        ("/srv/project/.mcp.json", "{broken"),
        ("/srv/project/.vscode/settings.json", "{}"),
    ]);
    for harness in all().into_iter().filter(|it| !it.profile().always_listed) {
        let (setup, _) = harness.setup(&host);
        assert!(setup.entries.is_empty() && setup.problems.is_empty() && setup.searched.is_empty());
        assert!(
            !harness.profile().project_files.iter().any(|it| Path::new(".mcp.json").ends_with(it))
        );
    }
}

/// The `server:tool` pairs that the model gets if every server offers `x`, `y` and `z`.
fn visible(id: &str, host: &Host) -> (Vec<String>, Trim) {
    let (setup, session) = harness(id).setup(host);
    let tools = ["x", "y", "z"].map(|name| json!({"name": name})).to_vec();
    let catalogue = Catalogue { tools, ..Catalogue::default() };
    let loaded = setup.entries.iter().enumerate().filter(|(_, entry)| entry.loads());
    let servers: Vec<Connected> = loaded
        .map(|(id, entry)| Connected { entry: Some(id), name: &entry.name, catalogue: &catalogue })
        .collect();
    let mut trim = Trim { switch_off: vec![1], ..Trim::default() };
    let mut pairs = Vec::new();
    for tool in session.offer(&servers).tools.into_iter().filter(|it| it.reaches_model()) {
        let name = ["x", "y", "z"][tool.tool];
        pairs.push(format!("{}:{name}", servers[tool.server].name));
        if (tool.server, name) == (0, "y") {
            trim.hide.push(HiddenTool { entry: 0, name: name.into(), exposed_as: tool.exposed_as });
        }
    }
    (pairs, trim)
}

/// Hides `y` of `a`, where `x` is hidden already, switches `b` off, and reads the result.
fn after_trim(id: &str, file: &str, content: Value) -> Vec<String> {
    let before = host(&[(file, &content.to_string())]);
    let (setup, session) = harness(id).setup(&before);
    let mut files = json!({file: content});
    for edit in session.edits(&setup.entries, &visible(id, &before).1) {
        if let Edit::Patch { path, patches } = edit {
            let file = &mut files[path.to_str().unwrap()];
            *file = patched(&path, file, &patches);
        }
    }
    let texts = files.as_object().unwrap().iter().map(|(path, it)| (path, it.to_string()));
    visible(id, &Host { files: Arc::new(Memory::from_iter(texts)), ..before }).0
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn edits_keep_the_filters_already_there() {
    let plain = json!({"command": "s"});
    let with = |key: &str| json!({"mcpServers": {"a": {"command": "s", key: ["x"]}, "b": plain}});
    for (id, file, key) in [
        ("kiro", "/home/dev/.kiro/settings/mcp.json", "disabledTools"),
        ("windsurf", "/home/dev/.codeium/windsurf/mcp_config.json", "disabledTools"),
        ("copilot-cli", "/home/dev/.copilot/mcp-config.json", "excludeTools"),
    ] {
        assert_eq!(after_trim(id, file, with(key)), ["a:z"], "{id}");
    }
    let servers = json!({"a": plain, "b": plain});
    let profile = json!({"write": {"context_servers": {"a": {"tools": {"x": false}}}}});
    let zed = json!({"context_servers": servers, "agent": {"profiles": profile}});
    assert_eq!(after_trim("zed", "/home/dev/.config/zed/settings.json", zed), ["a:z"]);
    // Amp has no off switch in its file.
    let amp = json!({"amp.mcpServers": servers, "amp.tools.disable": ["mcp__*__x"]});
    assert_eq!(
        after_trim("amp", "/home/dev/.config/amp/settings.json", amp),
        ["a:z", "b:y", "b:z"]
    );
}

#[test]
fn an_administrators_list_is_not_edited() {
    let files = [
        ("/etc/ampcode/managed-settings.json", json!({"amp.tools.disable": ["x"]})),
        ("/home/dev/.config/amp/settings.json", json!({"amp.mcpServers": {"a": {"command": "s"}}})),
    ];
    let (setup, session) = harness("amp").setup(&host(&files));
    let edits = session.edits(&setup.entries, &hiding(0, "y", "mcp__a__y"));
    assert!(matches!(edits[..], [Edit::Step(_)]));
}
