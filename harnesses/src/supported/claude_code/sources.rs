//! Gathers the definitions that are no plugin's.

use super::candidate::Candidate;
use super::read::Config;
use super::{JSON, misplaced, schema};
use crate::document::{Diagnostic, Document, Node};
use crate::model::entry::{Entry, Scope, State};
use crate::reading::{Consequence, Reading};

/// Local, project and user definitions, in the order in which they win a name.
pub fn configured(reading: &mut Reading, config: &Config) -> Vec<Candidate> {
    let (host, state) = (reading.host, &config.state);
    let local = ["projects", &state.project_key, "mcpServers"];
    let mut found = table(reading, state.root(), &local, Scope::Local);
    for folder in host.ancestors(&host.cwd).filter(|folder| !host.is_root(folder)) {
        let file = folder.join(".mcp.json");
        let is_usual = folder == host.cwd || folder == config.places.root;
        let document =
            if is_usual { reading.load(&file, JSON) } else { reading.load_if_present(&file, JSON) };
        found.extend(document.into_iter().flat_map(|it| server_file(reading, it, Scope::Project)));
    }
    found.extend(table(reading, state.root(), &["mcpServers"], Scope::User));
    found
}

/// The servers that managed settings provide, highest file first.
pub fn provided(reading: &mut Reading, config: &Config) -> Vec<Candidate> {
    let layers = config.settings.layers.iter().rev().filter(|it| it.scope == Scope::Managed);
    let mut found: Vec<Candidate> = layers
        .flat_map(|layer| table(reading, &layer.root, &["managedMcpServers"], Scope::Managed))
        .collect();
    for Candidate { entry, .. } in &mut found {
        let remote = entry.written.url().is_some_and(|url| url.text().starts_with("https://"));
        if !remote || entry.written.command_line().next().is_some() {
            let reason =
                Diagnostic::explanation("`managedMcpServers` takes only `https://` servers")
                    .at(&entry.at)
                    .fix("Move the server to managed-mcp.json");
            entry.halt(State::Invalid.because(reason));
        }
    }
    found
}

/// The servers of a file shaped like `.mcp.json`.
pub fn server_file(reading: &mut Reading, document: Document, scope: Scope) -> Vec<Candidate> {
    let root = &document.root;
    let Some(fault) = document.fault.clone().or_else(|| schema::SERVER_FILE.fault(&[], root))
    else {
        reading.report_repeats(&document.repeats, &["mcpServers"], scope);
        misplaced::report_server_file_keys(reading, root, scope);
        return table(reading, root, &["mcpServers"], scope);
    };
    let stop = reading.reject(&fault, Consequence::SkipsFile);
    for servers in misplaced::any_tables(root) {
        reading.add_halted(servers, scope, &stop);
    }
    for (name, definition) in listed_servers(root) {
        reading.add(Entry::new(name, scope, definition).halted(stop.clone()));
    }
    document.repeats.iter().for_each(|repeat| reading.remember_definition(&repeat.lost));
    Vec::new()
}

/// The servers of an `mcpServers` that was written as a list.
fn listed_servers(root: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let items = root.items_of("mcpServers");
    items.map(|item| (item.text("name").unwrap_or("unnamed"), item))
}

fn table(reading: &mut Reading, root: &Node, path: &[&str], scope: Scope) -> Vec<Candidate> {
    let candidate = |(name, definition): (&str, &Node)| {
        let mut candidate = Candidate::new(reading, name, scope, definition);
        if scope != Scope::Managed {
            let keys = path.iter().chain([&name]).map(|key| (*key).to_owned()).collect();
            candidate.options.editable_at = Some((definition.at.path.to_path_buf(), keys));
        }
        candidate
    };
    root.find(path).into_iter().flat_map(Node::members).map(candidate).collect()
}
