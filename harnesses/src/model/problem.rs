//! What a reader knows to be wrong with a config. Rules turn these into findings.

use super::entry::Reason;
use crate::document::{Fault, Location, Node};

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub at: Location,
    pub server: Option<String>,
    /// The cause and its consequence in this harness: a sentence without a full stop. It may name
    /// keys, servers and variables, never a value.
    pub message: String,
    /// An imperative sentence without a full stop, in the harness's own syntax.
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    RefusesToStart,
    /// The harness skips the whole file.
    FileRejected,
    /// toolscore could not read the file, so the audit is incomplete.
    FileUnreadable,
    /// The harness skips the entry, or can never start it.
    InvalidEntry,
    UrlWithoutType,
    /// A key given twice hides a server.
    RepeatedKey,
    /// Servers in a file that the harness never reads.
    UnreadFile,
    /// Servers under a key that the harness never reads.
    UnreadKey,
    /// An ignored key that was meant to change whether or how the server starts.
    IgnoredLaunchKey,
    /// Any other ignored key that the author relies on.
    IgnoredKey,
    /// Only when checking one file: it is valid only together with a user's file or variable.
    NeedsUserConfig,
    UnsetVariable,
    /// An off switch that names no server.
    UnmatchedSwitch,
    /// A name that the harness rewrites or does not start.
    InvalidServerName,
    /// A name that the harness cannot tell apart from its tools' names.
    UnderscoreInServerName,
}

impl Problem {
    pub fn new(
        kind: ProblemKind,
        at: &Location,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { kind, at: at.clone(), server: None, message: message.into(), fix: fix.into() }
    }

    pub fn server(self, name: &str) -> Self {
        Self { server: Some(name.to_owned()), ..self }
    }

    /// This problem as the reason why an entry does not load.
    pub fn reason(&self) -> Reason {
        Reason::new(&self.message).at(&self.at).fix(&self.fix)
    }
}

/// The problems that several harnesses have, each worded once.
impl Problem {
    /// `outcome` is what the harness does about `fault`, as a whole clause.
    pub(crate) fn caused_by(kind: ProblemKind, fault: &Fault, outcome: &str) -> Self {
        Self::new(kind, &fault.at, format!("{outcome} because of {}", fault.cause), &fault.fix)
    }

    pub(crate) fn refusal(harness: &str, fault: &Fault) -> Self {
        Self::caused_by(ProblemKind::RefusesToStart, fault, &format!("{harness} refuses to start"))
    }

    pub(crate) fn invalid_entry(harness: &str, fault: &Fault) -> Self {
        let outcome = format!("{harness} cannot start the server");
        Self::caused_by(ProblemKind::InvalidEntry, fault, &outcome)
    }

    /// `otherwise` is another way to give the variable a value, as a clause.
    pub(crate) fn unset_variable(
        name: &str,
        at: &Location,
        outcome: &str,
        otherwise: &str,
    ) -> Self {
        let message = format!("`{name}` is not set, so {outcome}");
        Self::new(
            ProblemKind::UnsetVariable,
            at,
            message,
            format!("Export `{name}`, or {otherwise}"),
        )
    }

    pub(crate) fn repeated_key(winner: &Location, message: impl Into<String>) -> Self {
        Self::new(ProblemKind::RepeatedKey, winner, message, "Merge the two, or rename one")
    }

    /// `key` is the list or file that holds the switch.
    pub(crate) fn unmatched_switch(key: &str, at: &Location) -> Self {
        let message = format!("this name in `{key}` matches no server, so the switch does nothing");
        Self::new(ProblemKind::UnmatchedSwitch, at, message, "Correct the name, or remove it")
    }

    pub(crate) fn rewritten_name(harness: &str, at: &Location) -> Self {
        let message = format!("{harness} rewrites this name, so rules must use the new spelling");
        let fix = "Use only letters, digits and `-` in the name";
        Self::new(ProblemKind::InvalidServerName, at, message, fix)
    }
}

/// The same for the faults of a definition.
impl Fault {
    /// For a `program` that holds arguments too. `openers` start the harness's placeholders, whose
    /// defaults may hold spaces.
    pub(crate) fn unsplit_command(program: &Node, openers: &[char]) -> Option<Self> {
        let (first, rest) = program.as_str()?.split_once(' ')?;
        // A path may hold spaces, but a name that is looked up on `PATH` does not.
        let is_path = first.contains(['/', '\\']) && !rest.starts_with("--");
        let cause = "arguments in the program's name, which is never split";
        (!is_path && !first.contains(openers)).then(|| Self::new(&program.at, cause, SPLIT_COMMAND))
    }

    pub(crate) fn partial_url(key: &str, url: &Node) -> Self {
        let fix = "Start it with `https://`, and set any variable in it";
        Self::new(&url.at, format!("a `{key}` that is not a whole URL"), fix)
    }

    /// `keys` are those of which a definition needs one, as they are to be printed.
    pub(crate) fn lacking(keys: &str, definition: &Node) -> Self {
        Self::new(&definition.at, format!("a missing {keys}"), format!("Add {keys}"))
    }
}

pub(crate) const SPLIT_COMMAND: &str =
    "Keep the program alone in `command`, and list the rest in `args`";
