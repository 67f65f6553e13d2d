//! Trims through two lists in the user's settings. Both add up across files and reach servers of
//! every scope, whereas a partial entry in `mcpServers` would replace the server that it names.

use std::path::PathBuf;

use super::places::Places;
use super::policy::EXCLUDED;
use super::settings::{Level, Settings};
use super::tools::filter::EXCLUDED_TOOLS;
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::Entry;

#[derive(Default)]
pub struct UserFile {
    path: PathBuf,
    /// The lists as written.
    excluded_servers: Vec<String>,
    excluded_tools: Vec<String>,
}

impl UserFile {
    pub fn of(places: &Places, settings: &Settings) -> Self {
        let list = |keys: &[&str]| {
            let items = settings.written(Level::User, keys).into_iter().flat_map(Node::strings);
            items.map(str::to_owned).collect()
        };
        Self {
            path: places.user_settings(),
            excluded_servers: list(&EXCLUDED),
            excluded_tools: list(&EXCLUDED_TOOLS),
        }
    }

    /// Gemini CLI defers nothing, so `trim.defer` changes nothing.
    pub fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let servers = trim.servers(entries).map(|(_, entry)| entry.name.as_str());
        let mut edits = Edits::default();
        edits.extend(
            &self.path,
            &EXCLUDED,
            self.excluded_servers.iter().map(String::as_str),
            servers,
        );
        edits.extend(
            &self.path,
            &EXCLUDED_TOOLS,
            self.excluded_tools.iter().map(String::as_str),
            trim.exposed_names(),
        );
        edits.finish()
    }
}
