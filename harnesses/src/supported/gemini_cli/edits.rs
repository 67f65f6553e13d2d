//! The edits that switch servers off and hide tools. Gemini CLI defers nothing.

use std::path::{Path, PathBuf};

use super::policy::EXCLUDED;
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};

#[derive(Default)]
pub struct TrimPlanner {
    pub user_file: PathBuf,
    /// The root of each settings file that counts, with its placeholders as written.
    pub files: Vec<Node>,
}

impl TrimPlanner {
    pub fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let mut edits = Edits::default();
        // This list adds up across files, and reaches servers of every scope.
        let servers = trim.servers(entries).map(|(_, entry)| entry.name.as_str());
        edits.extend(&self.user_file, EXCLUDED, self.listed(&self.user_file, EXCLUDED), servers);
        for (id, tools) in trim.names_by_entry() {
            let Some(entry) = entries.get(id) else { continue };
            let keys = ["mcpServers", &entry.name, "excludeTools"];
            match self.file_for_filter(entry) {
                Some(file) => edits.extend(file, &keys, self.listed(file, &keys), tools),
                None => edits.step(format!(
                    "Deny `{}` of `{}` by a rule in a file in ~/.gemini/policies",
                    tools.join("`, `"),
                    entry.name
                )),
            }
        }
        edits.finish()
    }

    /// An entry in settings replaces a lower one whole, so a filter has to go into the entry
    /// itself. Only an extension's server is merged with the user's entry of its name.
    fn file_for_filter<'a>(&'a self, entry: &'a Entry) -> Option<&'a Path> {
        let own_file = &*entry.at.path;
        match entry.scope {
            Scope::Plugin => Some(&self.user_file),
            Scope::Managed => None,
            _ => self.find(own_file, &["mcpServers", &entry.name]).map(|_| own_file),
        }
    }

    fn find(&self, file: &Path, keys: &[&str]) -> Option<&Node> {
        self.files.iter().find(|root| *root.at.path == *file)?.find(keys)
    }

    fn listed(&self, file: &Path, keys: &[&str]) -> Vec<&str> {
        self.find(file, keys).into_iter().flat_map(Node::strings).collect()
    }
}
