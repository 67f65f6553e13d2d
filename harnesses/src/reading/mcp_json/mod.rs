//! The JSON file of servers that most harnesses have in some variant: `command`, `args` and `env`,
//! or `url` and `headers`. A [`Format`] says how one variant differs.

pub mod expander;
mod format;
mod launch;
pub mod server;
pub mod variables;

use std::path::Path;

use super::{Consequence, Reading, plugin_file, vocabulary};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Scope, State};
pub use format::Format;
use server::Server;

impl Format {
    /// The servers of a file, which the caller still has to check for trust and add. Those that a
    /// fault of the file keeps from loading are added here instead.
    pub fn read(&'static self, reading: &mut Reading, file: &Path, scope: Scope) -> Vec<Server> {
        let Some(document) = &reading.load(file, self.syntax()) else { return Vec::new() };
        let root = &document.root;
        let tables = self.tables(root);
        if !tables.iter().any(|(path, _)| path.is_empty()) {
            self.vocabulary.report_unread_keys(reading, root, scope, self.more_tables);
            self.vocabulary.report_bare_servers(reading, root, scope);
        }
        let rejection = reading.rejection(document, Consequence::SkipsFile);
        let mut servers = Vec::new();
        for (path, table) in tables {
            reading.report_repeats(&document.repeats, path, scope);
            match &rejection {
                Some(stop) => reading.add_halted(table, scope, stop),
                None => {
                    let found = self.table(reading, table, scope).into_iter();
                    servers.extend(found.map(|server| Server { table: path, ..server }));
                }
            }
        }
        let invalid = servers
            .iter()
            .find(|server| self.all_or_nothing && server.entry.state() == State::Invalid);
        if let Some(Server { entry, .. }) = invalid {
            let text = format!(
                "`{}` is invalid, and {} then loads no server of the file",
                entry.name, reading.harness
            );
            let reason = Diagnostic::explanation(text).at(&entry.at).fix("Correct that entry");
            let stop = State::Invalid.because(reason);
            servers.iter_mut().for_each(|server| server.entry.stop_loading(stop.clone()));
        }
        servers
    }

    /// The servers that a plugin's committed manifest holds or names. `folder` is the plugin's.
    pub fn read_manifest(
        &'static self,
        reading: &mut Reading,
        file: &Path,
        folder: &Path,
    ) -> Vec<Server> {
        let Some(manifest) = reading.load_if_present(file, self.syntax()) else {
            return Vec::new();
        };
        // Other programs have a `plugin.json` too, and its faults are theirs.
        let Some(declared) = manifest.root.get("mcpServers") else { return Vec::new() };
        reading.rejection(&manifest, Consequence::SkipsFile);
        let servers = declared.one_or_many().iter().flat_map(|part| match part.as_str() {
            Some(path) => match plugin_file(folder, path) {
                Some(file) => self.read(reading, &file, Scope::Plugin),
                None => Vec::new(),
            },
            None => self.table(reading, part.get("mcpServers").unwrap_or(part), Scope::Plugin),
        });
        servers.collect()
    }

    pub fn table(&'static self, reading: &mut Reading, table: &Node, scope: Scope) -> Vec<Server> {
        if table.as_table().is_none() && !table.is_null() {
            let (harness, key) = (reading.harness, self.vocabulary.table.join("."));
            let message = format!("`{key}` is {}, so {harness} finds no server", table.kind());
            let fix = "Make it an object with one member for each server";
            reading.report(Diagnostic::new(Code::FileRejected, &table.at, message, fix));
            table.items().for_each(|item| reading.remember_definition(item));
        }
        table.members().map(|(name, node)| Server::new(reading, self, name, scope, node)).collect()
    }

    fn tables<'n>(&self, root: &'n Node) -> Vec<(&'static [&'static str], &'n Node)> {
        let paths = [self.vocabulary.table].into_iter().chain(self.more_tables.iter().copied());
        let tables: Vec<_> = paths.filter_map(|path| Some((path, root.find(path)?))).collect();
        if tables.is_empty() && self.bare_map && vocabulary::holds_servers(root) {
            return vec![(&[], root)];
        }
        tables
    }
}
