//! What the editor or the CLI does with a server, and which of the two answers counts.

use std::collections::HashSet;

use serde_json::Value;

use crate::document::Location;
use crate::entry::{Reason, State, Stop};
use crate::mcp_json::server::Server;
use crate::reading::Reading;
use crate::state_db;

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

/// From the answer that counts most to the one that counts least.
#[derive(Clone)]
pub enum Verdict {
    Loads,
    Off(Reason),
    Unknown(Reason),
    Pending(Reason),
    Shadowed(Reason),
}

impl Verdict {
    pub fn rank(&self) -> u8 {
        match self {
            Self::Loads => 0,
            Self::Off(_) => 1,
            Self::Unknown(_) => 2,
            Self::Pending(_) => 3,
            Self::Shadowed(_) => 4,
        }
    }

    pub fn loads(&self) -> bool {
        matches!(self, Self::Loads)
    }

    pub fn stop(self, accept_prompts: bool) -> Option<Stop> {
        match self {
            Self::Loads => None,
            Self::Unknown(_) | Self::Pending(_) if accept_prompts => None,
            Self::Off(reason) => Some(State::Disabled.because(reason)),
            Self::Unknown(reason) => Some(State::Unknown.because(reason)),
            Self::Pending(reason) => Some(State::Pending.because(reason)),
            Self::Shadowed(reason) => Some(State::Shadowed.because(reason)),
        }
    }
}

/// A stored list of approvals or off switches.
pub struct List {
    pub at: Location,
    /// `Err` says why the list is not known.
    pub items: Result<HashSet<String>, Reason>,
}

impl List {
    /// Null stands for a list that was never stored.
    pub fn new(reading: &mut Reading, at: Location, value: &Value) -> Self {
        let items = match value {
            Value::Null => Ok(HashSet::new()),
            Value::Array(items) => {
                Ok(items.iter().filter_map(Value::as_str).map(str::to_owned).collect())
            }
            _ => Err(reading
                .unknown(&state_db::unreadable(&at.path, "a list has another form"))
                .reason),
        };
        Self { at, items }
    }

    /// The verdict of a list of off switches, if it stops a server known by any of `names`.
    pub fn switches_off(&self, names: &[&str], text: &str, remedy: &str) -> Option<Verdict> {
        match &self.items {
            Ok(items) if names.iter().any(|name| items.contains(*name)) => {
                Some(Verdict::Off(Reason::new(text).at(&self.at).remedy(remedy)))
            }
            Ok(_) => None,
            Err(reason) => Some(Verdict::Unknown(reason.clone())),
        }
    }
}

/// Of the verdicts of several gates in a row, the one that decides.
pub fn first_stop(gates: impl IntoIterator<Item = Option<Verdict>>) -> Verdict {
    let stops = gates.into_iter().flatten().filter(|verdict| !verdict.loads());
    stops.min_by_key(Verdict::rank).unwrap_or(Verdict::Loads)
}
