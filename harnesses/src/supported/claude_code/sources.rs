//! Collects a candidate for each definition that does not come from a plugin.

use std::rc::Rc;

use super::config::StartupConfig;
use super::plugins::plugin::Plugin;
use super::profile::JSON;
use super::{definition, misplaced, schema};
use crate::document::{Diagnostic, Document, Node};
use crate::model::entry::{Entry, Scope, State};
use crate::model::launch::Target;
use crate::reading::{Consequence, Reading};

/// A server's definition while it is being decided whether it loads.
pub struct Candidate {
    pub entry: Entry,
    pub definition: Node,
    pub plugin: Option<Rc<Plugin>>,
    pub options: ServerOptions,
    /// The unset variables that its launch uses. They are reported only if it loads.
    pub unset_variables: Vec<Diagnostic>,
}

/// What a session keeps of a definition, to offer and trim its tools.
#[derive(Default)]
pub struct ServerOptions {
    pub always_load: Option<bool>,
    /// The keys that lead to the definition in its file. `None` if it is not the user's to edit.
    pub key_path: Option<Vec<String>>,
    /// The plugins' servers that would load in this one's place if it were switched off.
    pub duplicates: Vec<String>,
}

impl Candidate {
    /// Judges the definition, and reports what is wrong with it.
    pub fn new(reading: &mut Reading, name: &str, scope: Scope, definition: &Node) -> Self {
        let always_load = definition.flag("alwaysLoad");
        Self {
            entry: definition::judge(reading, name, scope, definition),
            definition: definition.clone(),
            plugin: None,
            options: ServerOptions { always_load, ..ServerOptions::default() },
            unset_variables: Vec::new(),
        }
    }

    /// What would be started or contacted, while the entry still loads.
    pub fn target(&self) -> Option<&Target> {
        Some(&self.entry.launch.as_ref()?.as_ref().ok()?.target)
    }
}

/// Local, project and user definitions, in the order in which they win a name.
pub fn configured(reading: &mut Reading, config: &StartupConfig) -> Vec<Candidate> {
    let (host, state) = (reading.host, &config.state);
    let local = ["projects", &state.project_key, "mcpServers"];
    let mut found = table(reading, &state.root, &local, Scope::Local);
    for folder in host.ancestors(&host.cwd).filter(|folder| !host.is_root(folder)) {
        let file = folder.join(".mcp.json");
        let is_usual = folder == host.cwd || folder == config.places.root;
        let load = if is_usual { Reading::load } else { Reading::load_if_present };
        if let Some(document) = load(reading, &file, JSON) {
            found.extend(server_file(reading, document, Scope::Project));
        }
    }
    found.extend(table(reading, &state.root, &["mcpServers"], Scope::User));
    found
}

/// The servers that managed settings provide, highest file first.
pub fn managed(reading: &mut Reading, config: &StartupConfig) -> Vec<Candidate> {
    let layers = config.settings.layers.iter().rev().filter(|layer| layer.scope == Scope::Managed);
    let mut found: Vec<Candidate> = layers
        .flat_map(|layer| table(reading, &layer.root, &["managedMcpServers"], Scope::Managed))
        .collect();
    for Candidate { entry, .. } in &mut found {
        let remote = entry.written.url().is_some_and(|url| url.text().starts_with("https://"));
        if !remote || entry.written.command_line().next().is_some() {
            let text = "`managedMcpServers` takes only `https://` servers";
            let fix = "Move the server to managed-mcp.json";
            let reason = Diagnostic::explanation(text).at(&entry.at).fix(fix);
            entry.stop_loading(State::Invalid.because(reason));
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
    // `mcpServers` may have been written as a list.
    for definition in root.items_of("mcpServers") {
        let name = definition.text("name").unwrap_or("unnamed");
        reading.add(Entry::new(name, scope, definition).halted(stop.clone()));
    }
    document.repeats.iter().for_each(|repeat| reading.remember_definition(&repeat.lost));
    Vec::new()
}

fn table(reading: &mut Reading, root: &Node, path: &[&str], scope: Scope) -> Vec<Candidate> {
    let candidate = |(name, definition): (&str, &Node)| {
        let mut candidate = Candidate::new(reading, name, scope, definition);
        let keys = path.iter().chain([&name]).map(|key| (*key).to_owned());
        candidate.options.key_path = (scope != Scope::Managed).then(|| keys.collect());
        candidate
    };
    root.find(path).into_iter().flat_map(Node::members).map(candidate).collect()
}
