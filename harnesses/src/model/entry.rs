//! One definition of a server, and what its harness does with it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::launch::{Launch, Process, Target};
use super::written::Written;
use crate::document::{Code, Diagnostic, Location, Node};

/// An entry's index in [`Setup::entries`](crate::reading::Setup::entries).
pub type EntryId = usize;

#[derive(Clone, Debug)]
pub struct Entry {
    /// The name that the harness knows the server by.
    pub name: String,
    pub scope: Scope,
    pub at: Location,
    /// Its values, with placeholders unexpanded. If several files define it, their merged result.
    pub written: Written,
    pub transport: Option<Transport>,
    /// Why it does not load; `None` if it does.
    pub stop: Option<Stop>,
    /// For an entry that loads: `Err` if the harness gives up before starting anything, and `None`
    /// if only the running harness could start it.
    pub launch: Option<Result<Launch, Diagnostic>>,
    /// Why only the running harness could start it, if that is known.
    pub needs_harness: Option<Diagnostic>,
    /// Every file whose content reaches the launch: definitions, env files, settings with `env`.
    pub sources: BTreeSet<Arc<Path>>,
    /// The project decides something of the launch: one of its files defines, alters or switches
    /// on the entry, or a placeholder leads into its folder.
    pub shaped_by_project: bool,
    /// Where it is set that the harness refuses to start if this server fails.
    pub required: Option<Location>,
}

impl Entry {
    /// An entry that loads, with the transport that its keys suggest.
    pub fn new(name: &str, scope: Scope, definition: &Node) -> Self {
        let written = Written::of(definition);
        let places = written.settings.iter().map(|setting| &setting.at).chain([&definition.at]);
        Self {
            name: name.to_owned(),
            scope,
            at: definition.at.clone(),
            transport: written.likely_transport(),
            stop: None,
            launch: None,
            needs_harness: None,
            sources: places.map(|at| at.path.clone()).collect(),
            required: None,
            shaped_by_project: scope == Scope::Project,
            written,
        }
    }

    pub fn loads(&self) -> bool {
        self.stop.is_none()
    }

    /// What it would start or connect to, if the harness gets that far.
    pub fn target(&self) -> Option<&Target> {
        Some(&self.launch.as_ref()?.as_ref().ok()?.target)
    }

    /// The local process that it would start.
    pub fn process(&self) -> Option<&Process> {
        match self.target()? {
            Target::Stdio(process) => Some(process),
            Target::Remote(_) => None,
        }
    }

    pub fn state(&self) -> State {
        self.stop.as_ref().map_or(State::Loaded, |stop| stop.state)
    }

    /// Keeps the entry from loading, if there is a stop. The first stop is the one reported.
    pub(crate) fn stop_loading(&mut self, stop: impl Into<Option<Stop>>) {
        if let Some(stop) = stop.into() {
            self.stop.get_or_insert(stop);
            self.launch = None;
        }
    }

    pub(crate) fn halted(mut self, stop: impl Into<Option<Stop>>) -> Self {
        self.stop_loading(stop);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Set by an administrator, for every user.
    Managed,
    User,
    /// The user's own, for this project only, and kept outside it.
    Local,
    /// In a file that comes with the project.
    Project,
    /// Brought by a plugin or extension.
    Plugin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transport {
    Stdio,
    /// Streamable HTTP.
    Http,
    /// The old HTTP+SSE transport.
    Sse,
    WebSocket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Loaded,
    /// Switched off or rejected by the user.
    Disabled,
    /// Another definition takes its place.
    Shadowed,
    /// A part of a higher definition, which has its own entry.
    Merged,
    /// Waits for a trust or approval prompt.
    Pending,
    /// Forbidden by an allow or deny list.
    Blocked,
    /// The harness rejects the entry or its file, or refuses to start.
    Invalid,
    /// In a file or under a key that the harness never reads.
    Unread,
    /// A file that decides the state could not be read.
    Unknown,
}

/// Why an entry does not load.
#[derive(Clone, Debug)]
pub struct Stop {
    pub state: State,
    pub reason: Diagnostic,
}

impl State {
    pub(crate) fn because(self, reason: Diagnostic) -> Stop {
        Stop { state: self, reason }
    }
}

impl Scope {
    fn definition(self) -> &'static str {
        match self {
            Self::Managed => "an administrator's definition",
            Self::User => "your own definition",
            Self::Local => "your local definition",
            Self::Project => "the project's definition",
            Self::Plugin => "a plugin's definition",
        }
    }
}

/// The stops that several harnesses have, each worded once.
impl Stop {
    pub(crate) fn shadowed(winner: Scope, at: &Location) -> Self {
        let text = format!("{} of this name is used instead", winner.definition());
        State::Shadowed
            .because(Diagnostic::explanation(text).at(at).fix("Rename or remove one of the two"))
    }

    pub(crate) fn merged(higher: Scope, at: &Location) -> Self {
        let text = format!("{} of this name is merged over it, key by key", higher.definition());
        State::Merged.because(Diagnostic::explanation(text).at(at).fix("Rename one to keep both"))
    }

    /// `switch` is the boolean under `key` in a definition.
    pub(crate) fn switched_off(key: &str, switch: &Node) -> Self {
        let off = switch.as_bool() == Some(true);
        let reason = Diagnostic::explanation(format!("`{key}` is {off}")).at(&switch.at);
        State::Disabled.because(reason.fix(format!("Set `{key}` to {}", !off)))
    }

    pub(crate) fn plugin_off(plugin: &str, at: &Location, fix: impl Into<String>) -> Self {
        let reason = Diagnostic::explanation(format!("its plugin `{plugin}` is switched off"));
        State::Disabled.because(reason.at(at).fix(fix))
    }

    pub(crate) fn awaits_trust(at: Option<Location>, fix: &str) -> Self {
        let reason = "the folder is not trusted yet";
        State::Pending.because(Diagnostic::new(
            Code::AwaitsTrust,
            &at.unwrap_or_default(),
            reason,
            fix,
        ))
    }

    pub(crate) fn distrusted(at: &Location, fix: &str) -> Self {
        State::Disabled
            .because(Diagnostic::explanation("the folder is marked as untrusted").at(at).fix(fix))
    }
}
