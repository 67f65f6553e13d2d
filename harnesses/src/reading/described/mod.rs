//! Harnesses with few rules of their own: a [`Description`] of each, and one reader for all.

mod read;
pub mod session;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde_json::Value;

use super::Reading;
use super::mcp_json::Format;
use super::mcp_json::server::Server;
use crate::document::Diagnostic;
use crate::harness::{Evidence, Profile};
use crate::host::Host;
use crate::model::client::Client;
use crate::model::edit::{Edits, Trim};
use crate::model::entry::{Entry, Scope};
use crate::model::launching::Launching;
use crate::model::offer::{Connected, Offer, Wire};
use crate::model::record;

pub struct Description {
    pub profile: Profile,
    /// The format of [`Profile::project_files`], and of the harness as a whole.
    pub format: &'static Format,
    /// The format of the file that an entry stands in, where that is another.
    pub other_format: fn(&Entry) -> Option<&'static Format>,
    /// Of the project files, those that it never reads, and where their servers belong.
    pub misplaced: &'static [(&'static str, &'static str)],
    /// Of the project files, those that are a plugin's manifest, relative to its folder.
    pub manifests: &'static [&'static str],
    /// The files that hold servers. Of two servers with one name, that in the earlier file wins.
    pub sources: fn(&Host) -> Vec<Source>,
    /// Folders that show the harness to be in use, even if none of its sources exists.
    pub folders: fn(&Host) -> Vec<PathBuf>,
    pub rules: fn(&mut Reading) -> Box<dyn Rules>,
    /// The rules of a machine without settings.
    pub default_rules: fn() -> Box<dyn Rules>,
    pub tool_limit: Option<ToolLimit>,
    /// Where its conversation records are, if toolscore can read them.
    pub records: Option<fn(&Host) -> Vec<record::Source>>,
}

impl Description {
    pub const fn usual(profile: Profile, format: &'static Format) -> Self {
        Self {
            profile,
            format,
            other_format: |_| None,
            misplaced: &[],
            manifests: &[],
            sources: |_| Vec::new(),
            folders: |_| Vec::new(),
            rules: |_| Box::new(NoRules),
            default_rules: || Box::new(NoRules),
            tool_limit: None,
            records: None,
        }
    }
}

/// The blind spot of every harness that was never run.
pub const WORDING: &str = "the names and wording in which tools reach the model";

pub const fn profile(id: &'static str, name: &'static str) -> Profile {
    Profile {
        id,
        name,
        evidence: Evidence::Documents,
        program: None,
        blind_spots: &[WORDING],
        project_files: &[],
        result_limit: None,
        always_listed: false,
        client: Client::PLAIN,
        launching: Launching::USUAL,
        builtin_tools: &[],
    }
}

pub struct Source {
    pub file: PathBuf,
    pub scope: Scope,
    pub format: &'static Format,
    /// Another harness's file too. It does not show this one to be in use, and keys in it that
    /// this one ignores are no mistake.
    pub shared: bool,
}

impl Source {
    pub fn user(file: PathBuf, format: &'static Format) -> Self {
        Self { file, scope: Scope::User, format, shared: false }
    }

    pub fn project(file: PathBuf, format: &'static Format) -> Self {
        Self { file, scope: Scope::Project, format, shared: false }
    }

    pub fn shared(self) -> Self {
        Self { shared: true, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum ToolLimit {
    /// What happens to the tools beyond it is not known.
    InAll(usize),
    /// A server that would take the total beyond it is refused.
    RefusesServer(usize),
}

/// What a harness decides from its settings, beyond the keys of an entry.
pub trait Rules: Send + Sync {
    /// See [`Session::model`](crate::harness::Session::model).
    fn model(&self) -> Option<&str> {
        None
    }

    /// Servers from other places than the sources, which rank below those.
    fn more_servers(&self, _reading: &mut Reading) -> Vec<Server> {
        Vec::new()
    }

    /// Stops a server that lacks trust or approval, or that a setting switches off.
    fn gate(&mut self, _host: &Host, _server: &mut Server) {}

    fn exposed_name(&self, server: &str, tool: &str) -> String {
        format!("{server}/{tool}")
    }

    fn definition(&self, exposed_as: &str, tool: &Value) -> Wire {
        session::definition(exposed_as, tool)
    }

    fn hides(&self, _server: &str, _tool: &str) -> Option<Diagnostic> {
        None
    }

    /// Why a tool runs without asking, beyond the keys of its entry.
    fn approves(&self, _server: &str, _tool: &str) -> Option<Diagnostic> {
        None
    }

    /// Makes the final changes to the offer, in which every visible tool is still sent in full.
    fn finish(&self, _servers: &[Connected], offer: &mut Offer) {
        offer.keep_one_per_name(0..offer.tools.len());
    }

    /// Adds the edit and answers true, if the harness has a setting for it outside the entry.
    fn switch_off(&self, _names: &[&str], _edits: &mut Edits) -> bool {
        false
    }

    /// The same for the tools that `trim` hides.
    fn hide(&self, _entries: &[Entry], _trim: &Trim, _edits: &mut Edits) -> bool {
        false
    }
}

pub struct NoRules;

impl Rules for NoRules {}

/// The rules of a harness of which only the usual model is known.
pub struct DefaultModel(pub &'static str);

impl Rules for DefaultModel {
    fn model(&self) -> Option<&str> {
        Some(self.0)
    }
}

/// The first of the files that exists, else the first.
pub fn first_present(host: &Host, [first, second]: [PathBuf; 2]) -> PathBuf {
    if !host.may_exist(&first) && host.may_exist(&second) { second } else { first }
}
