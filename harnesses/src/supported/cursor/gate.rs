//! What the editor or the CLI does with a server, and which of the two answers counts.

use std::collections::HashSet;

use serde_json::Value;

use crate::document::{Diagnostic, Location};
use crate::model::entry::{State, Stop};
use crate::reading::mcp_json::server::Server;
use crate::reading::{Reading, state_db};

/// A server, with what the editor and the CLI need to know of its origin.
pub struct Candidate {
    pub server: Server,
    pub origin: Origin,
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

#[derive(Clone)]
pub enum Verdict {
    Loads,
    Stops(Stop),
}

impl Verdict {
    /// From the answer that counts most to the one that counts least.
    pub fn rank(&self) -> u8 {
        let Self::Stops(stop) = self else { return 0 };
        match stop.state {
            State::Disabled => 1,
            State::Unknown => 2,
            State::Pending => 3,
            _ => 4,
        }
    }

    pub fn loads(&self) -> bool {
        matches!(self, Self::Loads)
    }

    pub fn stop(self, accept_prompts: bool) -> Option<Stop> {
        let Self::Stops(stop) = self else { return None };
        let is_open = matches!(stop.state, State::Unknown | State::Pending);
        (!(is_open && accept_prompts)).then_some(stop)
    }
}

/// A stored list of approvals or off switches.
pub struct List {
    pub at: Location,
    /// `Err` says why the list is not known.
    pub items: Result<HashSet<String>, Stop>,
}

impl List {
    /// Null stands for a list that was never stored.
    pub fn new(reading: &mut Reading, at: Location, value: &Value) -> Self {
        let items = match value {
            Value::Null => Ok(HashSet::new()),
            Value::Array(items) => {
                Ok(items.iter().filter_map(Value::as_str).map(str::to_owned).collect())
            }
            _ => Err(reading.unknown(&state_db::unreadable(&at.path, "a list has another form"))),
        };
        Self { at, items }
    }

    /// The verdict of a list of off switches, if it stops a server known by any of `names`.
    pub fn switches_off(&self, names: &[&str], text: &str, fix: &str) -> Option<Verdict> {
        match &self.items {
            Ok(items) if names.iter().any(|name| items.contains(*name)) => Some(Verdict::Stops(
                State::Disabled.because(Diagnostic::explanation(text).at(&self.at).fix(fix)),
            )),
            Ok(_) => None,
            Err(stop) => Some(Verdict::Stops(stop.clone())),
        }
    }
}

/// Of the verdicts of several gates in a row, the one that decides.
pub fn first_stop(gates: impl IntoIterator<Item = Option<Verdict>>) -> Verdict {
    let stops = gates.into_iter().flatten().filter(|verdict| !verdict.loads());
    stops.min_by_key(Verdict::rank).unwrap_or(Verdict::Loads)
}
