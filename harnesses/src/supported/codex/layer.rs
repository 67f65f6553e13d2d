//! One config file of a session, and the places from which an administrator's files come.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::definition::VOCABULARY;
use super::profile::SERVERS;
use crate::document::{Code, Diagnostic, Document, Node, Syntax};
use crate::host::{Host, Os};
use crate::model::entry::{Scope, State};
use crate::reading::{Consequence, Reading};

/// Keys that Codex takes out of a project's file before it merges the rest.
const NOT_FOR_PROJECTS: &[&str] = &["profile", "profiles", "notify", "model_provider"];

/// Where a file comes from. A later rank overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    System,
    User,
    Project,
    Managed,
}

pub struct Layer {
    pub rank: Rank,
    pub root: Node,
    /// The file has a fault, so `root` may lack parts of it.
    pub damaged: bool,
}

impl Layer {
    /// Takes a file that Codex reads, so that a fault in it keeps Codex from starting.
    pub fn new(reading: &mut Reading, rank: Rank, document: Document) -> Self {
        let damaged = reading.rejection(&document, Consequence::RefusesToStart).is_some();
        let mut root = document.root;
        report_keys(reading, &root, rank.scope());
        if let Some(table) = root.as_table_mut().filter(|_| rank == Rank::Project) {
            table.retain(|key, _| !NOT_FOR_PROJECTS.contains(&key.as_str()));
        }
        Self { rank, root, damaged }
    }

    pub fn path(&self) -> &Path {
        &self.root.at.path
    }
}

impl Rank {
    pub fn scope(self) -> Scope {
        match self {
            Self::System | Self::Managed => Scope::Managed,
            Self::User => Scope::User,
            Self::Project => Scope::Project,
        }
    }
}

/// Where an administrator's files are.
pub fn system_folder(host: &Host) -> PathBuf {
    match host.os {
        Os::Windows => host.program_data().join("OpenAI/Codex"),
        Os::Linux | Os::MacOs => host.system("/etc/codex"),
    }
}

/// Reports the servers under keys that Codex never reads.
pub fn report_keys(reading: &mut Reading, root: &Node, scope: Scope) {
    VOCABULARY.report_unread_keys(reading, root, scope, &[]);
    for servers in root.members_of("profiles").filter_map(|(_, profile)| profile.get(SERVERS)) {
        let reason = reading.report(Diagnostic::new(
            Code::UnreadKey,
            &servers.at,
            "Codex never reads `profiles` tables, so no server under one loads",
            "Move the servers to `mcp_servers`, here or in `~/.codex/NAME.config.toml`",
        ));
        reading.add_halted(servers, scope, &State::Unread.because(reason));
    }
}

/// The TOML that a device manager pushes under `key` of the macOS managed preferences. A profile
/// for the user beats one for the whole machine.
pub fn load_preference(reading: &mut Reading, key: &str) -> Option<Document> {
    reading.host.managed_preferences("com.openai.codex.plist").into_iter().find_map(|file| {
        let profile = reading.load_if_present(&file, Syntax::PropertyList)?;
        if let Some(fault) = profile.fault {
            return Some(Document::failed(fault));
        }
        let value = profile.root.get(key)?;
        let Some(toml) = value.as_str().and_then(|text| STANDARD.decode(text.trim()).ok()) else {
            let cause = format!("a `{key}` that is not base64");
            let fix = "Ask your administrator to correct the configuration profile";
            return Some(Document::failed(Diagnostic::malformed(&value.at, cause, fix)));
        };
        Some(reading.parse(&value.at.path, &toml, Syntax::Toml))
    })
}
