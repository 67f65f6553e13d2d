//! The one trait behind which a harness lives.

use std::path::{Path, PathBuf};

use semver::Version;

use crate::host::Host;
use crate::model::client::Client;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::launching::Launching;
use crate::model::offer::{Connected, Offer};
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::{Field, Setting};
use crate::reading::{Reading, Setup};
use crate::release::Program;

pub trait Harness: Sync {
    fn profile(&self) -> &Profile;

    /// The reader of the next major version, if that is modelled apart. It has the same id.
    fn successor(&self) -> Option<&'static dyn Harness> {
        None
    }

    /// The version that last ran, by the harness's own state. It is asked for if the installed
    /// files do not tell.
    fn last_run_version(&self, _host: &Host) -> Option<Version> {
        None
    }

    /// Reads what a session started in `host.cwd` would read, and decides each entry's state.
    fn read(&self, reading: &mut Reading) -> Box<dyn Session>;

    /// Judges one of [`Profile::project_files`] alone: no other file, no variable, no trust.
    /// Entries that could load are added as loaded, without a launch.
    fn check(&self, reading: &mut Reading, file: &Path);

    /// Whether `folder` is one of its plugins, so that the `.mcp.json` there is meant for it.
    fn has_plugin_in(&self, _host: &Host, _folder: &Path) -> bool {
        false
    }

    /// A session with no settings, which tells what a server would cost and lose in this harness.
    fn default_session(&self) -> Box<dyn Session>;

    /// Whether the harness replaces `placeholder` where it stands in `setting`.
    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool;

    /// How to take `setting` from the environment variable `variable`, in this harness's syntax:
    /// a clause such as ``write `${API_KEY}` ``.
    fn variable_advice(&self, setting: &Setting, variable: &str) -> String;

    /// How to give a server variables of the session that it does not inherit: an imperative
    /// sentence without a full stop.
    fn inheritance_advice(&self, entry: &Entry, variables: &[&str]) -> String {
        let first = variables.first().copied().unwrap_or_default();
        let (name, at) = (first.to_owned(), entry.at.clone());
        let setting = Setting { field: Field::Env, name, value: "".into(), at };
        let value = self.variable_advice(&setting, first);
        match variables.len() {
            1 => format!("Add it to the entry's `env`, and as its value {value}"),
            _ => format!("Add each to the entry's `env` as for `{first}`, where you {value}"),
        }
    }

    /// The folders for which the harness's own state holds a server of this name.
    fn projects_with(&self, _host: &Host, _server: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The folder that it creates as a lock while it rewrites `file`, which is given without links.
    fn lock_for(&self, _host: &Host, _file: &Path) -> Option<PathBuf> {
        None
    }

    /// Where its conversation records are. `None` if toolscore cannot read them.
    fn records(&self, _host: &Host) -> Option<Vec<Source>> {
        None
    }

    /// The project folders that the harness's own state lists.
    fn known_projects(&self, _host: &Host) -> Vec<PathBuf> {
        Vec::new()
    }
}

impl dyn Harness {
    pub fn setup(&self, host: &Host) -> (Setup, Box<dyn Session>) {
        let mut reading = Reading::new(host, self.profile().name);
        let session = self.read(&mut reading);
        (reading.finish(), session)
    }

    pub fn check_file(&self, host: &Host, file: &Path) -> Setup {
        let mut reading = Reading::new(host, self.profile().name);
        self.check(&mut reading, file);
        reading.finish()
    }
}

/// The settings of one session that act on tools: filters, permissions, deferral, the model.
pub trait Session: Send + Sync {
    /// The model that the harness is set to use, else its default. `None` if no file tells.
    fn model(&self) -> Option<&str> {
        None
    }

    /// What the model gets once `servers` have listed their tools.
    fn offer(&self, servers: &[Connected]) -> Offer;

    /// The edits that would carry out `trim`. `entries` are those of the same reading.
    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit>;
}

/// The fixed facts about a harness.
pub struct Profile {
    pub id: &'static str,
    pub name: &'static str,
    pub evidence: Evidence,
    /// `None` where the installed version is not looked for, since no release was recorded.
    pub program: Option<Program>,
    /// What can change the load but is in no file, each as a noun phrase.
    pub blind_spots: &'static [&'static str],
    /// Files that people commit for this harness, relative to a project folder. Misplaced ones,
    /// which it never reads, are included.
    pub project_files: &'static [&'static str],
    /// Whether it has a row even on a machine that holds none of its files.
    pub always_listed: bool,
    pub client: Client,
    pub launching: Launching,
    /// The names of the harness's own tools, as the model sees them.
    pub builtin_tools: &'static [&'static str],
    /// The bytes of a tool's result that reach the model whole. `None` where none was recorded.
    pub result_limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Checked against recordings of this version of the real program.
    Recorded(&'static str),
    Documents,
}
