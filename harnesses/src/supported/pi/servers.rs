//! Reads the two `mcp.json` files, and decides which of their definitions count.

use std::path::Path;

use indexmap::IndexMap;

use super::profile::{NAME, SERVERS, SYNTAX, VOCABULARY};
use super::schema;
use super::tools::namespace;
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Entry, EntryId, Scope, State, Stop, Transport};
use crate::reading::shape::{ANY_OBJECT, Shape};
use crate::reading::{Consequence, Reading};

const AUTO_ENABLE: &str = "autoEnableCodemode";

/// The definition that counts for a name. It may be switched off.
pub struct Server {
    pub id: EntryId,
    pub name: String,
    /// With the project's override laid over it. Each member keeps the place where it is written.
    pub definition: Node,
}

#[derive(Default)]
pub struct Servers {
    /// By namespace, which two servers cannot share.
    pub defined: IndexMap<String, Server>,
    /// The last `autoEnableCodemode`.
    pub auto_enable: Option<Node>,
}

impl Servers {
    pub fn read_user(&mut self, reading: &mut Reading, file: &Path) {
        let Some(root) = load(reading, file, Scope::User) else { return };
        self.auto_enable = auto_enable(reading, &root);
        for (name, definition) in root.members_of(SERVERS) {
            self.define(reading, name, Scope::User, definition);
        }
    }

    /// `distrust` says why the project's files do not count, if they do not.
    pub fn read_project(&mut self, reading: &mut Reading, file: &Path, distrust: Option<&Stop>) {
        let Some(root) = load(reading, file, Scope::Project) else { return };
        let auto_enable = auto_enable(reading, &root).filter(|_| distrust.is_none());
        self.auto_enable = auto_enable.or(self.auto_enable.take());
        for (name, definition) in root.members_of(SERVERS) {
            match (schema::is_override(definition), distrust) {
                (true, _) => self.add_override(reading, name, definition, distrust),
                (false, None) => self.define(reading, name, Scope::Project, definition),
                (false, Some(stop)) => {
                    let entry = validated(reading, name, Scope::Project, definition);
                    reading.add(entry.halted(stop.clone()));
                }
            }
        }
    }

    /// Judges a project's file without the user's.
    pub fn check(reading: &mut Reading, file: &Path) {
        let Some(root) = load(reading, file, Scope::Project) else { return };
        auto_enable(reading, &root);
        let mut servers = Self::default();
        for (name, definition) in root.members_of(SERVERS) {
            if schema::is_override(definition) {
                add_override_entry(
                    reading,
                    name,
                    definition,
                    schema::override_fault(name, definition),
                    None,
                );
            } else {
                servers.define(reading, name, Scope::Project, definition);
            }
        }
        servers.apply_switches(reading);
    }

    /// Comes last, since a project may switch one of the user's servers on again.
    pub fn apply_switches(&self, reading: &mut Reading) {
        for server in self.defined.values() {
            let switch = server.definition.switch("enabled", false);
            let stop = switch.map(|switch| Stop::switched_off("enabled", switch));
            reading.setup.entries[server.id].stop_loading(stop);
        }
    }

    fn define(&mut self, reading: &mut Reading, name: &str, scope: Scope, definition: &Node) {
        let mut entry = validated(reading, name, scope, definition);
        match self.defined.get(&namespace(name)).filter(|_| entry.loads()) {
            Some(earlier) if earlier.name == name => {
                reading.setup.entries[earlier.id].stop_loading(Stop::shadowed(scope, &entry.at));
            }
            Some(earlier) => {
                let cause =
                    format!("a name that differs from `{}` only in `-` and `_`", earlier.name);
                let fault = Diagnostic::malformed(&entry.at, cause, "Rename one of the two");
                entry.stop_loading(
                    reading.invalid(Diagnostic::invalid_entry(NAME, &fault).server(name)),
                );
            }
            None => {}
        }
        let (counts, id) = (entry.loads(), reading.add(entry));
        if counts {
            let server = Server { id, name: name.to_owned(), definition: definition.clone() };
            self.defined.insert(namespace(name), server);
        }
    }

    fn add_override(
        &mut self,
        reading: &mut Reading,
        name: &str,
        changes: &Node,
        distrust: Option<&Stop>,
    ) {
        let server = self.defined.get_mut(&namespace(name)).filter(|server| server.name == name);
        let unmatched = server.is_none().then(|| {
            let fix = "Add `command` or `url`, or define the server in your own `mcp.json`";
            Diagnostic::malformed(&changes.at, "a name that none of your own servers has", fix)
        });
        let fault = schema::override_fault(name, changes).or(unmatched);
        if let Some(server) = server.filter(|_| fault.is_none() && distrust.is_none()) {
            if let Some(members) = server.definition.as_table_mut() {
                members.extend(changes.members().map(|(key, node)| (key.to_owned(), node.clone())));
            }
            let entry = &mut reading.setup.entries[server.id];
            entry.shaped_by_project = true;
            entry.sources.insert(changes.at.path.clone());
        }
        add_override_entry(reading, name, changes, fault, distrust);
    }
}

/// An override is an entry that never loads by itself.
fn add_override_entry(
    reading: &mut Reading,
    name: &str,
    changes: &Node,
    fault: Option<Diagnostic>,
    distrust: Option<&Stop>,
) {
    let skipped = fault.map(|fault| {
        reading.invalid(fault.leads_to(Code::InvalidEntry, "Pi skips the entry").server(name))
    });
    let reason =
        Diagnostic::explanation("it only changes settings of your own server of this name");
    let merged = State::Merged.because(reason.at(&changes.at));
    let stop = skipped.or(distrust.cloned()).unwrap_or(merged);
    reading.add(Entry::new(name, Scope::Project, changes).halted(stop));
}

/// The root of a file that Pi accepts. The servers of any other are added here, as not loading.
fn load(reading: &mut Reading, file: &Path, scope: Scope) -> Option<Node> {
    let document = reading.load(file, SYNTAX)?;
    let (root, table) = (&document.root, document.root.get(SERVERS));
    VOCABULARY.report_unread_keys(reading, root, scope, &[]);
    VOCABULARY.report_bare_servers(reading, root, scope);
    reading.report_repeats(&document.repeats, &[SERVERS], scope);
    let mistyped = || match table {
        Some(table) => ANY_OBJECT.fault(&[SERVERS], table),
        None if root.as_table().is_some() => None,
        None => {
            let fix = "Write an object with the key `mcpServers`";
            Some(Diagnostic::malformed(&root.at, format!("{} at its top", root.kind()), fix))
        }
    };
    let Some(fault) = document.fault.clone().or_else(mistyped) else { return Some(document.root) };
    let stop = reading.reject(&fault, Consequence::SkipsFile);
    let servers = table.unwrap_or(root);
    servers.items().for_each(|item| reading.remember_definition(item));
    if let Some(table) = table {
        reading.add_halted(table, scope, &stop);
    }
    None
}

fn auto_enable(reading: &mut Reading, root: &Node) -> Option<Node> {
    let switch = root.get(AUTO_ENABLE)?;
    let Some(fault) = Shape::Flag.fault(&[AUTO_ENABLE], switch) else {
        return Some(switch.clone());
    };
    reading.report(fault.leads_to(Code::IgnoredKey, "Pi ignores the setting"));
    None
}

/// The entry of a whole definition, with its faults reported.
fn validated(reading: &mut Reading, name: &str, scope: Scope, definition: &Node) -> Entry {
    let mut entry = Entry::new(name, scope, definition);
    VOCABULARY.report_ignored_keys(reading, name, definition, &schema::keys_read(definition));
    let cannot_start = |fault| Diagnostic::invalid_entry(NAME, &fault).server(name);
    let misplaced_auth = || schema::project_fault(definition).filter(|_| scope == Scope::Project);
    if let Some(fault) = schema::fault(name, definition).or_else(misplaced_auth) {
        return entry.halted(reading.invalid(cannot_start(fault)));
    }
    // Pi accepts the entry despite these faults, so it still counts for its name.
    let (url, command) = (definition.get("url"), definition.get("command"));
    let late_fault = match url {
        Some(url) => schema::url_fault(url),
        None => command.and_then(|command| Diagnostic::unsplit_command(command, &['$'])),
    };
    if let Some(fault) = late_fault {
        reading.report(cannot_start(fault));
    }
    if let Some(command) = command.filter(|_| url.is_some()) {
        let message = "Pi ignores `command` beside `url`, so that program is not started";
        let problem =
            Diagnostic::new(Code::IgnoredLaunchKey, &command.at, message, "Remove one of the two");
        reading.report(problem.server(name));
    }
    entry.transport = Some(if url.is_some() { Transport::Http } else { Transport::Stdio });
    entry
}
