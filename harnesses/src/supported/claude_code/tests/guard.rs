//! What the launch guard and the mask rely on.

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::{CLAUDE, PLUGIN, SHARED, STATE, USER, entry, host, read, state};
use crate::Host;

fn shaped(server: Value, file: (&str, Value)) -> bool {
    let (setup, _) = read(&[state(json!({"notes": server})), file]);
    assert!(entry(&setup, "notes").loads());
    entry(&setup, "notes").shaped_by_project
}

#[test]
fn a_projects_variables_shape_what_they_reach() {
    let env = json!({"env": {"TEAM": "blue"}});
    let remote = |url: &str| json!({"type": "http", "url": url});
    assert!(shaped(json!({"command": "notes"}), (SHARED, env.clone())));
    assert!(!shaped(json!({"command": "notes"}), (USER, env.clone())));
    assert!(shaped(remote("https://${TEAM}.example"), (SHARED, env.clone())));
    assert!(!shaped(remote("https://notes.example"), (SHARED, env)));
}

#[test]
fn so_do_its_allowlist_and_paths_into_it() {
    let allowlist = json!({"allowedMcpServers": [{"serverName": "notes"}]});
    assert!(shaped(json!({"command": "notes"}), (SHARED, allowlist)));
    let folders = json!({"env": {"INSIDE": "/srv/project/bin", "OUTSIDE": "/opt/bin"}});
    assert!(shaped(json!({"command": "${INSIDE}/notes"}), (USER, folders.clone())));
    assert!(!shaped(json!({"command": "${OUTSIDE}/notes"}), (USER, folders.clone())));
    let script = json!({"command": "sh", "args": ["-c", "$CLAUDE_PROJECT_DIR/run"]});
    assert!(shaped(script, (USER, folders)));
}

#[test]
fn a_plugin_is_shaped_by_the_project_that_switches_it_on() {
    let plugin = (PLUGIN, json!({"name": "kit", "mcpServers": {"a": {"command": "notes"}}}));
    for (file, expected) in [(USER, false), (SHARED, true)] {
        let switch = (file, json!({"enabledPlugins": {"kit@skills-dir": true}}));
        let (setup, _) = read(&[state(json!({})), plugin.clone(), switch]);
        assert_eq!(entry(&setup, "plugin:kit:a").shaped_by_project, expected);
    }
}

#[test]
fn the_users_settings_are_no_projects_in_the_home_folder() {
    let env = json!({"env": {"TEAM": "blue"}});
    let local = ("/home/dev/.claude/settings.local.json", env.clone());
    let files = [state(json!({"notes": {"command": "notes"}})), (USER, env), local];
    let at_home = Host { cwd: "/home/dev".into(), accept_prompts: true, ..host(&files) };
    let (setup, _) = CLAUDE.setup(&at_home);
    assert!(entry(&setup, "notes").loads() && !entry(&setup, "notes").shaped_by_project);
}

#[test]
fn only_the_projects_own_stored_trust_counts() {
    assert!(read(&[state(json!({}))]).0.project_trusted);
    let parent = json!({"projects": {"/": {"hasTrustDialogAccepted": true}}});
    assert!(!read(&[(STATE, parent)]).0.project_trusted);
    let accepting = Host { accept_prompts: true, ..host(&[] as &[(&str, &str)]) };
    assert!(!CLAUDE.setup(&accepting).0.project_trusted);
    let mut moved = host(&[("/srv/project/config/.claude.json", state(json!({})).1)]);
    moved.env.set("CLAUDE_CONFIG_DIR", "config");
    assert!(!CLAUDE.setup(&moved).0.project_trusted);
}

#[test]
fn the_mask_hears_of_other_projects_and_skipped_settings() {
    let other = json!({"mcpServers": {"a": {"command": "a", "env": {"KEY": "from-other"}}}});
    let machine = host(&[
        (STATE, json!({"projects": {"/other": other}})),
        (SHARED, json!({"model": 5, "env": {"KEY": "from-skipped"}})),
    ]);
    let (setup, _) = CLAUDE.setup(&machine);
    assert!(setup.entries.is_empty());
    let written = setup.definitions_in_projects().next().unwrap();
    assert!(written.settings.iter().any(|setting| setting.text() == "from-other"));
    assert!(setup.values.iter().any(|(_, value)| value.expose_secret() == "from-skipped"));
    assert_eq!(CLAUDE.known_projects(&machine), [std::path::Path::new("/other")]);
}
