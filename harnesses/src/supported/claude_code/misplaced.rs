//! Servers and switches in places where Claude Code does not look for them.

use std::path::Path;

use super::NAME;
use super::definition::VOCABULARY;
use super::places::Places;
use crate::document::Node;
use crate::entry::Scope;
use crate::host::Host;
use crate::problem::{Problem, ProblemKind};
use crate::reading::Reading;
use crate::vocabulary::{holds_servers, server_tables};

/// Names that people try inside a `.claude` folder.
const LOOK_ALIKES: [&str; 4] = [".mcp.json", "mcp.json", "mcp_servers.json", "mcp-servers.json"];

/// Beside one of these, an `mcp.json` is meant for some program that does read it.
const OTHER_READERS: [&str; 6] =
    [".mcp.json", ".claude-plugin", ".cursor-plugin", ".codex-plugin", "plugin.json", "POWER.md"];

pub fn find_files(reading: &mut Reading, places: &Places) {
    let host = reading.host;
    let own = LOOK_ALIKES.iter().chain(&[".claude.json", "settings.local.json"]);
    let own = own.map(|name| (places.config_dir.join(name), Scope::User));
    let project = LOOK_ALIKES.map(|name| host.cwd.join(".claude").join(name)).into_iter();
    let project =
        project.chain(["mcp.json", ".mcp.jsonc", ".claude.json"].map(|name| host.cwd.join(name)));
    let project = project.filter(|_| host.cwd != host.home).map(|file| (file, Scope::Project));
    for (file, scope) in own.chain(project) {
        if !reading.has_searched(&file) {
            report_file(reading, &file, scope);
        }
    }
}

/// Reports the servers in a file that Claude Code never opens.
pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    if !is_for_another_program(reading.host, file) {
        VOCABULARY.report_misplaced(reading, file, scope, right_file(scope));
    }
}

fn is_for_another_program(host: &Host, file: &Path) -> bool {
    let Some(folder) = file.parent().filter(|_| file.ends_with("mcp.json")) else { return false };
    let at_home_here = folder == host.cwd || folder.ends_with(".claude");
    let has_other_reader = || OTHER_READERS.iter().any(|name| host.exists(&folder.join(name)));
    !at_home_here || !folder.ends_with(".claude") && host.exists(file) && has_other_reader()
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
    report_stray_off_list(reading, root);
}

pub fn report_state_keys(reading: &mut Reading, root: &Node, project: Option<&Node>) {
    VOCABULARY.report_unread_keys(reading, root, Scope::User, &[]);
    if let Some(project) = project {
        VOCABULARY.report_unread_keys(reading, project, Scope::Local, &[]);
    }
    report_stray_off_list(reading, root);
    let key = "enableAllProjectMcpServers";
    if let Some(flag) = root.switch(key, true) {
        let message = format!("{NAME} ignores `{key}` here, so it approves nothing");
        let fix = "Move it to ~/.claude/settings.json";
        reading.report(Problem::new(ProblemKind::IgnoredKey, &flag.at, message, fix));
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

fn report_stray_off_list(reading: &mut Reading, root: &Node) {
    let Some(list) = root.get("disabledMcpServers").filter(|list| list.items().next().is_some())
    else {
        return;
    };
    let message = format!("{NAME} ignores `disabledMcpServers` here, so those servers stay on");
    let fix = "Switch them off in `/mcp`, or list them in `deniedMcpServers` in the settings";
    reading.report(Problem::new(ProblemKind::IgnoredLaunchKey, &list.at, message, fix));
}
