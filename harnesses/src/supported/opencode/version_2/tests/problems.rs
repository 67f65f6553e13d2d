use serde_json::json;

use super::{HARNESS, PROJECT, USER, local, native, rule, with};
use crate::document::Code::*;
use crate::supported::opencode::OpenCode;
use crate::testing::{check_file, host, kinds};

#[test]
fn a_native_file_passes_a_check_that_knows_no_version() {
    let rules = json!([rule("a_*", "*", "deny")]);
    let entry = json!({
        "type": "remote", "url": "https://a.example/mcp", "protocol": "auto", "codemode": false,
        "timeout": 9000, "headers": {"Authorization": "{file:~/key}"}, "oauth": {"client_id": "x"},
    });
    for config in [
        json!({"permissions": rules, "mcp": {"flat": local()}}),
        json!({"agents": {"review": {"permissions": rules}}}),
        json!({"mcp": {"timeout": 9000}}),
        json!({"mcp": {"flat": local(), "servers": {"a": entry}}}),
        with(native(entry.clone()), "policies", json!([rule("mcp.use", "b", "deny")])),
    ] {
        assert_eq!(kinds(&check_file(&OpenCode, PROJECT, &config)), [], "{config}");
    }
}

#[test]
fn each_fault_is_told_with_its_cause_and_none_is_a_refusal() {
    let entry = |key, value| native(with(local(), key, value));
    let beside = |key, value| with(native(local()), key, value);
    for (config, kind, cause) in [
        (entry("type", json!("stdio")), InvalidEntry, "an unknown word in `a.type`"),
        (entry("protocol", json!("new")), InvalidEntry, "an unknown word in `a.protocol`"),
        (entry("command", json!([])), InvalidEntry, "an empty `command`"),
        (entry("enabled", json!(false)), IgnoredLaunchKey, "stays on"),
        (native(json!({"disabled": true})), IgnoredLaunchKey, "switches nothing"),
        (native(json!({"url": "https://a.example"})), UrlWithoutType, "`a.type`"),
        (json!({"mcp": {"servers": []}}), IgnoredKey, "in `mcp.servers`"),
        (beside("permissions", json!({"a_*": "deny"})), IgnoredKey, "an object in `permissions`"),
        (
            beside("permissions", json!([{"action": "a_*", "effect": "deny"}])),
            IgnoredKey,
            "resource",
        ),
        (beside("permission", json!({"a_*": "block"})), IgnoredKey, "`permission.a_*`"),
        (beside("policies", json!([rule("mcp", "a", "deny")])), IgnoredKey, "`policies.action`"),
        (beside("mcpServers", json!({"b": local()})), UnreadKey, "`mcpServers`"),
        (json!(r#"{"mcp": {"servers": {}} "model": 1}"#), FileRejected, "skips the whole file"),
    ] {
        let read = HARNESS.setup(&host(&[(PROJECT, &config)])).0;
        for setup in [check_file(HARNESS, PROJECT, &config), read] {
            assert_eq!(kinds(&setup), [kind], "{config}");
            let problem = &setup.problems[0];
            assert!(problem.message.contains(cause), "{}", problem.message);
            assert!(problem.at.line > 0 && problem.fix.text().is_some(), "{config}");
        }
    }
}

#[test]
fn what_only_version_1_obeys_is_told() {
    let config_json = "/home/dev/.config/opencode/config.json";
    for (file, entry, kind) in [
        (USER, json!({"enabled": false}), IgnoredLaunchKey),
        (USER, with(local(), "disabled", json!(true)), IgnoredLaunchKey),
        (config_json, local(), UnreadFile),
    ] {
        let (setup, _) = HARNESS.setup(&host(&[(file, json!({"mcp": {"a": entry}}))]));
        assert_eq!(kinds(&setup), [kind], "{entry}");
    }
}

#[test]
fn a_missing_file_is_told_only_for_a_server_that_loads() {
    let entry = with(local(), "environment", json!({"KEY": "{file:key.txt}"}));
    let off = with(entry.clone(), "disabled", json!(true));
    assert_eq!(kinds(&HARNESS.setup(&host(&[(USER, native(entry))])).0), [UnsetVariable]);
    assert_eq!(kinds(&HARNESS.setup(&host(&[(USER, native(off))])).0), []);
}
