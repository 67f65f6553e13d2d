//! Servers and switches in places where Claude Code does not look for them.

use std::path::Path;

use super::definition::VOCABULARY;
use super::places::Places;
use super::profile::NAME;
use crate::document::{Code, Diagnostic, Dialect, Document, Node, Syntax};
use crate::host::Host;
use crate::model::entry::{Scope, State};
use crate::reading::Reading;
use crate::reading::vocabulary::{holds_servers, server_tables};

/// Names that people try inside a `.claude` folder.
const LOOK_ALIKES: [&str; 4] = [".mcp.json", "mcp.json", "mcp_servers.json", "mcp-servers.json"];

/// An `mcp.json` beside one of these files is meant for another program, which does read it.
const OTHER_READERS: [&str; 6] =
    [".mcp.json", ".claude-plugin", ".cursor-plugin", ".codex-plugin", "plugin.json", "POWER.md"];

/// Values of `type`, and keys of a definition, that only other programs take.
const OTHER_TYPES: [&str; 3] = ["local", "remote", "streamableHttp"];
const OTHER_KEYS: [&str; 8] = [
    "tools",
    "serverUrl",
    "httpUrl",
    "transport",
    "transportType",
    "autoApprove",
    "alwaysAllow",
    "envFile",
];

pub fn find_files(reading: &mut Reading, places: &Places) {
    let host = reading.host;
    let own = LOOK_ALIKES.iter().chain(&[".claude.json", "settings.local.json"]);
    let own = own.map(|name| (places.config_dir.join(name), Scope::User));
    let project = LOOK_ALIKES.map(|name| host.cwd.join(".claude").join(name)).into_iter();
    let project =
        project.chain(["mcp.json", ".mcp.jsonc", ".claude.json"].map(|name| host.cwd.join(name)));
    let project = project.filter(|_| host.cwd != host.home).map(|file| (file, Scope::Project));
    for (file, scope) in own.chain(project) {
        if !reading.has_searched(&file) && !is_for_another_program(host, &file) {
            report_file(reading, &file, scope);
        }
    }
}

/// Reports the servers in a file that Claude Code never opens. Those of another program's file are
/// no fault, and become entries only so that their secrets are found.
pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    let Some(Document { root, .. }) = reading.load_ignored(file, Syntax::Json(Dialect::JSONC))
    else {
        return;
    };
    let is_foreign = file.parent() == Some(&reading.host.cwd)
        && file.ends_with("mcp.json")
        && has_other_dialect(&root);
    if !is_foreign && !is_for_another_program(reading.host, file) {
        return VOCABULARY.report_unread_file(reading, &root, scope, right_file(scope));
    }
    let stop =
        State::Unread.because(Diagnostic::explanation("the file is meant for another program"));
    for (_, servers) in server_tables(&root) {
        reading.add_halted(servers, scope, &stop);
    }
}

/// Whether the servers are written in a way that only other programs take.
fn has_other_dialect(root: &Node) -> bool {
    let is_other = |(_, server): (&str, &Node)| {
        server.text("type").is_some_and(|kind| OTHER_TYPES.contains(&kind))
            || OTHER_KEYS.iter().any(|key| server.get(key).is_some())
    };
    root.get("mcpServers").is_none_or(|servers| servers.members().any(is_other))
}

fn is_for_another_program(host: &Host, file: &Path) -> bool {
    let Some(folder) = file.parent().filter(|_| file.ends_with("mcp.json")) else { return false };
    let in_usual_folder = folder == host.cwd || folder.ends_with(".claude");
    let has_other_reader = || OTHER_READERS.iter().any(|name| host.exists(&folder.join(name)));
    !in_usual_folder || !folder.ends_with(".claude") && host.exists(file) && has_other_reader()
}

fn right_file(scope: Scope) -> &'static str {
    match scope {
        Scope::Managed => "managed-mcp.json",
        Scope::User | Scope::Local => "~/.claude.json",
        Scope::Project | Scope::Plugin => ".mcp.json at the project's root",
    }
}

pub fn report_settings_keys(reading: &mut Reading, root: &Node, scope: Scope) {
    VOCABULARY.report_unread_file(reading, root, scope, right_file(scope));
    report_ignored_disabled_list(reading, root);
}

pub fn report_state_keys(reading: &mut Reading, root: &Node, project: Option<&Node>) {
    VOCABULARY.report_unread_keys(reading, root, Scope::User, &[]);
    if let Some(project) = project {
        VOCABULARY.report_unread_keys(reading, project, Scope::Local, &[]);
    }
    report_ignored_disabled_list(reading, root);
    let key = "enableAllProjectMcpServers";
    if let Some(flag) = root.switch(key, true) {
        let message = format!("{NAME} ignores `{key}` here, so it approves nothing");
        let fix = "Move it to ~/.claude/settings.json";
        reading.report(Diagnostic::new(Code::IgnoredKey, &flag.at, message, fix));
    }
}

pub fn report_server_file_keys(reading: &mut Reading, root: &Node, scope: Scope) {
    VOCABULARY.report_unread_keys(reading, root, scope, &[]);
    let is_server = |node: &Node| node.text("command").or(node.text("url")).is_some();
    let strays = root.filtered(|key, node| key != "mcpServers" && is_server(node));
    VOCABULARY.report_outside(reading, &strays, scope);
}

/// Every table of servers in a rejected file, however it is wrapped.
pub fn any_tables(root: &Node) -> Vec<&Node> {
    let others = server_tables(root).into_iter().filter(|(path, _)| *path != ["mcpServers"]);
    let tables: Vec<&Node> = others.map(|(_, table)| table).chain(root.get("mcpServers")).collect();
    if tables.is_empty() && holds_servers(root) { vec![root] } else { tables }
}

fn report_ignored_disabled_list(reading: &mut Reading, root: &Node) {
    let Some(list) = root.get("disabledMcpServers").filter(|list| list.items().next().is_some())
    else {
        return;
    };
    let message = format!("{NAME} ignores `disabledMcpServers` here, so those servers stay on");
    let fix = "Switch them off in `/mcp`, or list them in `deniedMcpServers` in the settings";
    reading.report(Diagnostic::new(Code::IgnoredLaunchKey, &list.at, message, fix));
}
