//! A server with the verdicts of the editor and the CLI, and the stored lists that decide them.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::document::{Diagnostic, Location};
use crate::model::entry::{State, Stop};
use crate::reading::mcp_json::server::Server;
use crate::reading::{Reading, state_db};

/// A server while it is being decided whether it loads.
pub struct Candidate {
    pub server: Server,
    pub origin: Origin,
    /// `None` if the editor does not read the server.
    pub in_editor: Option<Verdict>,
    /// `None` if the CLI does not read the server.
    pub in_cli: Option<Verdict>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    User,
    /// The editor reads the file in the open folder, and the CLI that in the repository's root.
    Project {
        editor: bool,
        cli: bool,
    },
    Plugin(String),
}

/// What the editor or the CLI does with a server.
pub struct Verdict {
    /// Whether that program has left any state. Only then is it taken to be used.
    pub in_use: bool,
    /// `None` if the server loads.
    pub stop: Option<Stop>,
}

impl Candidate {
    pub fn new(server: Server, origin: Origin) -> Self {
        Self { server, origin, in_editor: None, in_cli: None }
    }

    /// The stop that counts: the best-ranked among the programs in use. If no program in use reads
    /// the server, it is that of a first start, and the editor's before the CLI's.
    pub fn stop(&self, accept_prompts: bool) -> Option<Stop> {
        let verdicts = || self.in_editor.iter().chain(&self.in_cli);
        let in_use = verdicts().filter(|verdict| verdict.in_use);
        let best = in_use.min_by_key(|verdict| verdict.stop.as_ref().map(rank));
        let stop = best.or(verdicts().next())?.stop.clone()?;
        let awaits_answer = matches!(stop.state, State::Unknown | State::Pending);
        (!(awaits_answer && accept_prompts)).then_some(stop)
    }
}

/// Of several stops, the one with the lowest rank is reported.
fn rank(stop: &Stop) -> u8 {
    match stop.state {
        State::Disabled => 1,
        State::Unknown => 2,
        State::Pending => 3,
        _ => 4,
    }
}

/// The stop to report when a program has two checks that may each stop a server.
pub fn deciding_stop(stops: [Option<Stop>; 2]) -> Option<Stop> {
    stops.into_iter().flatten().min_by_key(rank)
}

/// A stored list of approvals or off switches.
pub struct StoredList {
    pub at: Location,
    /// `Err` says why the list is not known.
    pub items: Result<HashSet<String>, Stop>,
}

impl StoredList {
    /// Null stands for a list that was never stored.
    pub fn new(reading: &mut Reading, file: &Path, stored: Result<&Value, &Stop>) -> Self {
        let items = match stored {
            Ok(Value::Null) => Ok(HashSet::new()),
            Ok(Value::Array(items)) => {
                Ok(items.iter().filter_map(Value::as_str).map(str::to_owned).collect())
            }
            Ok(_) => Err(reading.unknown(&state_db::unreadable(file, "a list has another form"))),
            Err(stop) => Err(stop.clone()),
        };
        Self { at: Location::file(file), items }
    }

    /// For a list of off switches: the stop of a server that is known by any of `names`.
    pub fn switches_off(&self, names: &[&str], text: &str, fix: &str) -> Option<Stop> {
        let reason = || Diagnostic::explanation(text).at(&self.at).fix(fix);
        match &self.items {
            Ok(items) if !names.iter().any(|name| items.contains(*name)) => None,
            Ok(_) => Some(State::Disabled.because(reason())),
            Err(stop) => Some(stop.clone()),
        }
    }
}
