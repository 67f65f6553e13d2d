//! The installed version is found from files, however the harness was installed.

use serde_json::{Value, json};

use super::audit_of;
use crate::support::Machine;

/// Leaves a file behind if anything runs it.
const PROGRAM: &str = "touch @ROOT@/ran";

fn row(machine: &Machine, harness: &str, flags: &[&str]) -> Value {
    let row = audit_of(harness, machine, flags)["harnesses"][harness].take();
    assert!(!machine.path("/ran").exists());
    row
}

#[cfg(unix)]
fn npm_install(machine: &Machine, prefix: &str, package: &str, version: &str) -> String {
    let folder = format!("{prefix}/node_modules/{package}");
    machine.write_json(
        &format!("{folder}/package.json"),
        json!({"name": package, "version": version}),
    );
    machine.script(&format!("{folder}/bin/cli"), PROGRAM);
    format!("{folder}/bin/cli")
}

#[cfg(unix)]
#[test]
fn a_version_is_read_from_the_path_of_an_installer() {
    for (harness, command, file) in [
        ("claude-code", "claude", "@HOME@/.local/share/claude/versions/2.1.7"),
        ("claude-code", "claude", "/opt/homebrew/Caskroom/claude-code/2.1.7/claude"),
        ("codex", "codex", "@HOME@/.codex/packages/standalone/releases/2.1.7-x86_64-linux/codex"),
        ("gemini-cli", "gemini", "/nix/store/abc123-gemini-cli-2.1.7/bin/gemini"),
        ("opencode", "opencode", "/opt/homebrew/Cellar/opencode/2.1.7_1/bin/opencode"),
    ] {
        let machine = Machine::new();
        machine.script(file, PROGRAM).link(&format!("@BIN@/{command}"), file);
        assert_eq!(row(&machine, harness, &[])["version"], "2.1.7", "{file}");
    }
    let machine = Machine::new();
    machine.script("@HOME@/.nvm/versions/node/v22.1.0/bin/claude", PROGRAM);
    machine.env("PATH", "@HOME@/.nvm/versions/node/v22.1.0/bin");
    assert_eq!(row(&machine, "claude-code", &[])["version"], Value::Null);
}

#[cfg(unix)]
#[test]
fn a_package_is_found_through_a_link_or_a_script() {
    let machine = Machine::new();
    let program = npm_install(&machine, "@HOME@/.npm-global/lib", "@openai/codex", "0.180.0");
    machine.link("@HOME@/.npm-global/bin/codex", &program);
    assert_eq!(row(&machine, "codex", &["--home", "@HOME@"])["version"], "0.180.0");

    npm_install(&machine, "@HOME@/AppData/Roaming/npm", "@google/gemini-cli", "0.70.1");
    let script = r#""%_prog%" "%dp0%\node_modules\@google\gemini-cli\bin\cli" %*"#;
    machine.write("@HOME@/AppData/Roaming/npm/gemini.cmd", script);
    assert_eq!(row(&machine, "gemini-cli", &["--host-os", "windows"])["version"], "0.70.1");
}

#[cfg(unix)]
#[test]
fn the_nearest_recorded_release_is_used_and_named() {
    for (version, recorded, assumption) in [
        (None, "1.19.5", Some("No file tells the installed version")),
        (Some("0.15.0"), "1.19.5", Some("0.15.0 was never recorded, so it is read as 1.19.5")),
        (Some("1.2.0"), "1.19.5", None),
        (Some("2.0.1"), "2.2.5", None),
        (Some("3.0.0"), "2.2.5", Some("3.0.0 was never recorded, so it is read as 2.2.5")),
    ] {
        let machine = Machine::new();
        let servers = json!({"mcp": {"notes": {"type": "local", "command": ["@SERVER@"]}}});
        machine.write_json("@HOME@/.config/opencode/opencode.json", servers);
        if let Some(version) = version {
            machine.link(
                "@BIN@/opencode",
                &npm_install(&machine, "/usr/local/lib", "@opencode/cli", version),
            );
        }
        assert_eq!(row(&machine, "opencode", &[])["checked_against"], recorded);
        let text = machine.env("COLUMNS", "200").run(&[]).exits(0).stdout;
        assert!(
            assumption.map_or(!text.contains("is read as"), |words| text.contains(words)),
            "{text}"
        );
    }
}
