use std::path::Path;

use serde_json::{Value, json};

use super::{HARNESS, PROJECT, USER, check, host, local, read};
use crate::document::Code::*;
use crate::testing::kinds;

#[test]
fn correct_files_raise_nothing() {
    let full = json!({
        "$schema": "https://opencode.ai/config.json", "theme": 1, "model": "{env:MODEL}",
        "logLevel": "{env:LEVEL}", "autoupdate": "notify", "lsp": {"rust": {"disabled": true}},
        "skills": ["./skills"], "plugin": ["a", ["b", {}]], "default_agent": "from-elsewhere",
        "permission": {"bash": {"git *": "allow"}, "a_*": "ask"},
        "agent": {"review": {"color": "#ff0000", "tools": {"a_*": false}, "anything": 1}},
        "mcp": {
            "a": {"type": "local", "command": ["/opt/My Tools/run"], "environment": {"K": "{env:K}"}},
            "b": {"type": "remote", "url": "{env:URL}", "oauth": {"client_id": "x"}, "disabled": true},
            "off": {"enabled": false}, "timeout": {"startup": 1}, "servers": {"c": local()},
        },
    });
    for text in [full.to_string(), String::new(), "// {file:~/old}\n{}".into()] {
        assert_eq!(kinds(&check(&text)), [], "{text}");
    }
}

#[test]
fn each_faulty_entry_is_told_with_its_cause() {
    let with = |key: &str, value: Value| {
        let mut entry = local();
        entry[key] = value;
        entry
    };
    let cases = [
        (with("type", json!("stdio")), RefusesToStart, "an unknown word in `a.type`"),
        (with("command", json!("x")), RefusesToStart, "a string in `a.command`"),
        (with("environment", json!({"P": 1})), RefusesToStart, "a number in `a.environment.P`"),
        (with("enabled", json!("{env:ON}")), RefusesToStart, "a string in `a.enabled`"),
        (json!({"disabled": true}), RefusesToStart, "the missing key `a.type`"),
        (json!(null), RefusesToStart, "null in `a`"),
        (json!({"url": "https://a.example", "enabled": true}), UrlWithoutType, "only `enabled`"),
        (json!({"environment": {}, "enabled": true}), InvalidEntry, "only `enabled`"),
        (with("command", json!([])), InvalidEntry, "an empty `command`"),
        (with("command", json!(["npx -y x"])), InvalidEntry, "never split"),
        (json!({"type": "remote", "url": "a.example/mcp"}), InvalidEntry, "not a whole URL"),
        (with("env", json!({"A": "b"})), IgnoredLaunchKey, "`env`"),
        (with("args", json!(["x"])), IgnoredLaunchKey, "`args`"),
        (
            json!({"type": "local", "command": ["x"], "disabled": true, "timeout": 9}),
            IgnoredLaunchKey,
            "stays on",
        ),
    ];
    for (entry, kind, cause) in cases {
        let config = json!({"mcp": {"a": entry}});
        for setup in [check(&config), read(&[(PROJECT, &config)], &[])] {
            assert_eq!(kinds(&setup), [kind], "{config}");
            let problem = &setup.problems[0];
            assert!(problem.message.contains(cause), "{}", problem.message);
            assert_eq!(problem.server.as_deref(), Some("a"));
        }
    }
}

#[test]
fn each_faulty_file_is_told() {
    let entry = local();
    for (config, kind) in [
        (json!({"permissions": {}}).to_string(), RefusesToStart),
        (json!({"agent": {"x": {"permissions": []}}}).to_string(), RefusesToStart),
        (json!({"permission": {"a_*": "block"}}).to_string(), RefusesToStart),
        (json!({"snapshot": null}).to_string(), RefusesToStart),
        (" \n".to_owned(), RefusesToStart),
        (json!({"mcpServers": {"a": entry}}).to_string(), UnreadKey),
        (json!({"mcp": {"servers": {"a": {"command": "x"}}}}).to_string(), InvalidEntry),
        (json!({"mcp": {"a": entry, "servers": {"a": entry}}}).to_string(), RepeatedKey),
        (format!(r#"{{"mcp": {{"servers": {{"a": {entry}, "a": {entry}}}}}}}"#), RepeatedKey),
        (json!({"mcp": {"my.notes": entry}}).to_string(), InvalidServerName),
        (json!({"username": "{file:~/name}"}).to_string(), NeedsUserConfig),
        (r#"{"mcp": {"a": {"enabled": {env:ON}}}}"#.to_owned(), NeedsUserConfig),
    ] {
        assert_eq!(kinds(&check(&config)), [kind], "{config}");
    }
}

#[test]
fn a_misplaced_file_is_told() {
    let file = "/srv/project/.opencode/mcp.json";
    let host = host(&[(file, json!({"mcp": {"a": local()}}))], &[]);
    assert_eq!(kinds(&HARNESS.check_file(&host, Path::new(file))), [UnreadFile]);
    assert_eq!(kinds(&HARNESS.setup(&host).0), [UnreadFile]);
}

#[test]
fn only_a_variable_that_a_loading_server_needs_is_missed() {
    let config = r#"{"username": "{env:OTHER}", "mcp": {
        "on": {"type": "local", "command": ["x", "{env:NEEDED}"]}, // {env:OLD}
        "off": {"type": "local", "command": ["x", "{env:SPARE}"], "enabled": false}}}"#;
    let setup = read(&[(PROJECT, config)], &[]);
    assert_eq!(kinds(&setup), [UnsetVariable]);
    assert_eq!((setup.problems[0].at.line, setup.problems[0].at.column), (2, 51));
}

#[test]
fn a_value_that_breaks_the_json_is_blamed_by_name() {
    let config = "{\"shell\": \"{env:A}\",\n\"username\": \"{env:DATA}\", \"model\": \"{env:A}\"}";
    let setup = read(&[(PROJECT, config)], &[("A", "a"), ("DATA", r"C:\Users")]);
    let refusal = setup.refusal.unwrap();
    assert!(
        refusal.message.contains("`DATA`") && !refusal.message.contains("Users"),
        "{}",
        refusal.message
    );
    assert_eq!(refusal.at.line, 2);
}

#[test]
fn a_lone_switch_is_told_unless_it_is_a_ban_or_an_organisation_may_define_the_server() {
    let switch = json!({"mcp": {"a": {"enabled": false}}});
    let login = json!({"https://org.example": {"type": "wellknown", "key": "K", "token": "t"}});
    assert_eq!(kinds(&read(&[(USER, &switch)], &[])), [UnmatchedSwitch]);
    assert_eq!(kinds(&read(&[("/etc/opencode/opencode.json", &switch)], &[])), []);
    let files = [(USER, &switch), ("/home/dev/.local/share/opencode/auth.json", &login)];
    assert_eq!(kinds(&read(&files, &[])), []);
}

#[test]
fn a_missing_default_agent_fails_unless_a_plugin_may_bring_it() {
    assert_eq!(kinds(&read(&[(USER, json!({"default_agent": "general"}))], &[])), [RefusesToStart]);
    let setup = read(&[(USER, json!({"default_agent": "x", "plugin": ["agents"]}))], &[]);
    assert_eq!((kinds(&setup), setup.notes.len()), (vec![], 1));
}

#[test]
fn front_matter_is_judged_with_its_lines() {
    let file = "/srv/project/.opencode/agent/x.md";
    let setup = read(&[(file, "---\ndescription: Use when: x\ncolor: #ff0000\n---\n")], &[]);
    assert_eq!(setup.refusal.unwrap().at.line, 3);
    assert_eq!(kinds(&read(&[(file, "---\ntools:\n  *_x: false\n---\n")], &[])), [IgnoredKey]);
    for nest in ["[", "- "] {
        assert_eq!(kinds(&read(&[(file, format!("---\n{}", nest.repeat(100_000)))], &[])), []);
    }
}
