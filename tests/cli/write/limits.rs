//! What a write keeps of a file, and which files it leaves alone.
#![cfg(unix)]

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use super::*;

fn set_mode(machine: &Machine, path: &str, mode: u32) {
    fs::set_permissions(machine.path(path), fs::Permissions::from_mode(mode)).unwrap();
}

fn mode(machine: &Machine, path: &str) -> u32 {
    machine.path(path).metadata().unwrap().mode() & 0o777
}

#[test]
fn mode_owner_and_the_users_link_stay_and_new_files_are_private() {
    let machine = three_harnesses();
    fs::rename(machine.path(CODEX), machine.path("@HOME@/dotfile.toml")).unwrap();
    machine.link(CODEX, "../dotfile.toml");
    machine.run(&["--launch"]);
    set_mode(&machine, CODEX, 0o664);
    // Only root can give a file away.
    _ = chown(machine.path(CODEX), Some(4321), Some(4321));
    let owner = || machine.path(CODEX).metadata().map(|found| (found.uid(), found.gid())).unwrap();
    let before = owner();

    machine.run(&["trim", "--drop=delete_*", "--apply"]).exits(0);

    assert!(
        machine.path(CODEX).is_symlink()
            && machine.read("@HOME@/dotfile.toml").contains("delete_note")
    );
    assert_eq!((mode(&machine, CODEX), owner()), (0o664, before));
    let new = ["@HOME@/.claude/settings.json", JOURNAL, &format!("{JOURNAL}/0000000001.json")];
    assert_eq!(new.map(|path| mode(&machine, path)), [0o600, 0o700, 0o600]);
}

#[test]
fn one_file_that_cannot_be_written_stops_the_whole_trim() {
    type Obstacle = (fn(&Machine), &'static str);
    let obstacles: [Obstacle; 2] = [
        (|machine| set_mode(machine, GEMINI, 0o444), "it is read-only"),
        (
            |machine| fs::hard_link(machine.path(GEMINI), machine.path("@HOME@/copy")).unwrap(),
            "hard link",
        ),
    ];
    for (obstruct, cause) in obstacles {
        let machine = three_harnesses();
        obstruct(&machine);
        let before = files(&machine);
        assert!(machine.run(&DROP).exits(2).stderr.contains(cause));
        assert_eq!(files(&machine), before);
    }
}

#[test]
fn a_projects_link_leads_no_write_out_of_it() {
    let machine = three_harnesses();
    machine.write("@HOME@/victim.json", UNTYPED).link(MCP_JSON, "@HOME@/victim.json");
    machine
        .write("@HOME@/other/opencode.json", r#"{"mcp": {"a": {"url": "https://a.example"}}}"#)
        .link("@PROJECT@/.opencode", "@HOME@/other");
    let before = files(&machine);

    let run = machine.run(&["--fix"]);
    machine.run(&["check", "--fix"]);
    machine.cwd("/srv/elsewhere").run(&["check", "--fix", MCP_JSON]);

    assert_eq!(run.stdout.matches("A link leads it out of the project").count(), 2, "{run}");
    assert_eq!(files(&machine), before);
}

#[test]
fn managed_and_plugin_files_are_left_alone() {
    let machine = three_harnesses();
    let managed = [
        ("/etc/claude-code/managed-mcp.json", UNTYPED),
        ("/etc/gemini-cli/settings.json", r#"{"general": {},}"#),
    ];
    let extension = r#"{"name": "x", "version": "1", "mcpServers": {"x": {"command": "docker", "args": ["run", "x:1"]}}}"#;
    let all =
        [managed[0], managed[1], ("@HOME@/.gemini/extensions/x/gemini-extension.json", extension)];
    all.iter().for_each(|(path, text)| _ = machine.write(path, text));

    let report = machine.run(&["--fix", "--json"]).json();

    assert!(all.iter().all(|(path, text)| machine.read(path) == *text));
    let refused = report["fixes"]["refused"].to_string();
    assert!(refused.contains("an administrator's") && refused.contains("a plugin"), "{refused}");
}
