//! The names that Pi gives to servers and tools.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use crate::document::Diagnostic;
use crate::model::offer::mangle;
use crate::supported::pi::profile::NAME;

const LIMIT: usize = 64;
const HASH_BYTES: usize = 4;

pub fn namespace(server: &str) -> String {
    format!("mcp__{}", mangle(server, "_"))
}

/// The names that are taken in a session.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// The exposed name of each of a server's tools. Tools that would share a name all get a hash,
    /// but of a tool that is listed twice only the second does.
    pub fn assign<'t>(
        &mut self,
        server: &str,
        tools: impl Iterator<Item = &'t str> + Clone,
    ) -> Vec<String> {
        let mut sharing: HashMap<String, usize> = HashMap::new();
        for tool in tools.clone().collect::<HashSet<_>>() {
            *sharing.entry(plain(server, tool)).or_default() += 1;
        }
        let name_of = |tool| {
            let name = plain(server, tool);
            let is_free = name.len() <= LIMIT && sharing[&name] == 1 && !self.0.contains(&name);
            let name = if is_free { name } else { with_hash(name, server, tool) };
            self.0.insert(name.clone());
            name
        };
        tools.map(name_of).collect()
    }
}

/// What Pi did to a tool's name, beyond writing `_` for `-`.
pub fn fault(server: &str, tool: &str, exposed_as: &str) -> Option<Diagnostic> {
    let plain = plain(server, tool);
    let is_renamed = plain != exposed_as || mangle(tool, "_-") != tool;
    Diagnostic::name_too_long(NAME, plain.len(), LIMIT, "cuts it and adds a hash")
        .or_else(|| is_renamed.then(|| Diagnostic::renamed(NAME, exposed_as)))
}

fn plain(server: &str, tool: &str) -> String {
    format!("{}__{}", namespace(server), mangle(tool, "_"))
}

fn with_hash(mut name: String, server: &str, tool: &str) -> String {
    let hash = hex::encode(&Sha256::digest(format!("{server}\0{tool}"))[..HASH_BYTES]);
    name.truncate(LIMIT - hash.len() - 1);
    format!("{name}_{hash}")
}
