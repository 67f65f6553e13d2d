//! One definition of a server, and what became of it.

use harnesses::document::Code;
use harnesses::model::entry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remembered::{PastFailure, Remembered, Spending};
use crate::audit::diagnosis::Effect;
use crate::audit::identity::{Identity, Role};
use crate::audit::{self, Audit, EntryRef, command_of};
use crate::base::place::Place;
use crate::base::redact::{Mask, Safe};
use crate::judge::grade::{Grade, Reviews};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct EntryRow {
    pub harness: Safe,
    pub scope: Scope,
    pub config_path: Safe,
    pub line: Option<u32>,
    pub name: Safe,
    /// Whether the harness loads it.
    pub enabled: bool,
    pub state: State,
    /// Whether a pending entry waits for trust in its folder, and not for its own approval.
    #[serde(skip)]
    pub awaits_trust: bool,
    pub status: Status,
    /// Why it does not load, or was not listed.
    pub reason: Option<Safe>,
    /// Where that is set.
    pub set_at: Option<Place>,
    /// The step that would change it.
    pub fix: Option<Safe>,
    /// Why it fails, or would if it were started. Null if no known cause fits.
    #[serde(default)]
    pub cause: Option<Cause>,
    /// The line of a failed server's output that shows the cause, or else names its error.
    #[serde(default)]
    pub evidence: Option<Safe>,
    /// The end of a failed server's stderr.
    pub stderr: Option<Safe>,
    pub transport: Option<Transport>,
    /// The command line or URL, as written.
    pub command: Option<Safe>,
    /// The package's or image's version, as asked for.
    pub version: Option<Safe>,
    /// Everything that it runs, the server first. Reports of toolscore 0.1 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Vec<Software>>,
    /// Those that reach the model.
    pub tools: Option<usize>,
    pub tokens: Option<usize>,
    pub tokens_if_all_loaded: Option<usize>,
    /// Of the tools that the harness does not filter out.
    pub grade: Option<Grade>,
    pub score: Option<u32>,
    /// An index into the server's `listings`.
    pub listing: Option<usize>,
    /// Its last launch, in a run that launched nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remembered: Option<Remembered>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// One of the ids in docs/diagnosis.md.
    pub id: Safe,
    pub message: Safe,
    /// The value at fault, if that is closer than the entry.
    pub at: Option<Place>,
}

/// A package, image, repository, host or program.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Software {
    pub identity: Safe,
    /// As asked for, or for a package on the machine as installed.
    pub version: Option<Safe>,
    pub role: Role,
}

impl Software {
    pub fn all(identity: Option<&Identity>, mask: &Mask) -> Vec<Self> {
        let all = identity.into_iter().flat_map(Identity::software).map(|(role, software)| Self {
            identity: mask.line(&software.id()),
            version: software.version.as_ref().map(|version| mask.line(version)),
            role,
        });
        all.collect()
    }
}

/// Declares the serialised counterpart of an enum in `harnesses`, with the word for each variant.
macro_rules! published {
    ($name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum $name { #[default] $(#[serde(rename = $word)] $variant),+ }

        impl $name {
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl From<entry::$name> for $name {
            fn from(inner: entry::$name) -> Self {
                match inner { $(entry::$name::$variant => Self::$variant),+ }
            }
        }
    };
}

published!(Scope { Managed = "managed", User = "user", Local = "local", Project = "project", Plugin = "plugin" });
published!(Transport { Stdio = "stdio", Http = "http", Sse = "sse", WebSocket = "websocket" });
published!(State {
    Loaded = "loaded",
    Disabled = "disabled",
    Shadowed = "shadowed",
    Merged = "merged",
    Pending = "pending",
    Blocked = "blocked",
    Invalid = "invalid",
    Unread = "unread",
    Unknown = "unknown",
});

/// In the order in which one entry's status stands for a whole server.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Listed,
    Failed,
    NeedsAuth,
    Skipped,
    #[default]
    NotLaunched,
}

impl EntryRow {
    /// Whether its harness gets no tools from it, by a launch or by what the files show.
    pub fn fails(&self) -> bool {
        self.enabled && (self.status == Status::Failed || self.cause.is_some())
    }

    /// As launched now or as remembered.
    pub fn spending(&self) -> Option<Spending> {
        Spending::of_row(
            [self.tools, self.tokens, self.tokens_if_all_loaded],
            self.remembered.as_ref(),
        )
    }

    pub fn past_failure(&self) -> Option<&PastFailure> {
        self.remembered.as_ref()?.failure.as_ref()
    }

    /// The end of its stderr, after the line of evidence if that is not in there.
    pub fn log(&self) -> Option<Safe> {
        let is_in_stderr = |line: &&Safe| {
            self.stderr.as_ref().is_some_and(|log| log.as_str().contains(line.as_str()))
        };
        let parts = self.evidence.iter().filter(|line| !is_in_stderr(line)).chain(&self.stderr);
        Some(Safe::join(parts, "\n")).filter(|log| !log.is_empty())
    }

    /// Why it fails: the cause if one is known, and else how its launch ended.
    pub fn failure(&self) -> Option<&Safe> {
        self.cause.as_ref().map(|cause| &cause.message).or(self.reason.as_ref())
    }

    pub fn new(audit: &Audit, reviews: &Reviews, reference: EntryRef, mask: &Mask) -> Self {
        use audit::Status as Inner;
        let loadout = &audit.loadouts[reference.loadout];
        let review = reviews.of(reference);
        let (entry, outcome) = (audit.entry(reference), audit.outcome(reference));
        let (status, reason, failed) = match &outcome.status {
            Inner::Inactive => {
                (Status::NotLaunched, entry.stop.as_ref().map(|stop| &stop.reason), None)
            }
            Inner::NotLaunched(reason) => (Status::NotLaunched, reason.as_ref(), None),
            Inner::Skipped(reason) => (Status::Skipped, Some(reason), None),
            Inner::Unlaunchable(reason) => (Status::Failed, Some(reason), None),
            Inner::Failed(failed) if failed.needs_auth => (Status::NeedsAuth, None, Some(failed)),
            Inner::Failed(failed) => (Status::Failed, None, Some(failed)),
            Inner::Listed(_) => (Status::Listed, None, None),
        };
        let (cause, inconclusive) = match &outcome.cause {
            Some(found) if found.effect == Effect::Inconclusive => (None, Some(found)),
            found => (found.as_ref(), None),
        };
        let diagnosed_fix = outcome.cause.as_ref().and_then(|found| found.fix.text());
        let fix = diagnosed_fix.or_else(|| reason?.fix.text());
        let place = Place::new(&entry.at, mask);
        let cost = loadout.member(reference.entry).map(|member| member.cost);
        let remembered =
            outcome.remembered.as_ref().map(|launch| Remembered::of_entry(launch, cost, mask));
        let cost = cost.filter(|_| remembered.is_none());
        let identity = outcome.identity.as_ref();
        let fetched = identity
            .map(|identity| &identity.server)
            .filter(|server| server.fetched_by().is_some());
        let version = fetched.and_then(|server| server.version.as_ref());
        Self {
            harness: loadout.config.profile().id.into(),
            scope: entry.scope.into(),
            config_path: place.path,
            line: place.line,
            name: mask.line(&entry.name),
            enabled: entry.loads(),
            state: entry.state().into(),
            awaits_trust: reason.is_some_and(|reason| reason.code == Code::AwaitsTrust),
            status: if inconclusive.is_some() { Status::Skipped } else { status },
            reason: inconclusive
                .map(|found| &found.message)
                .or(reason.map(|reason| &reason.message))
                .map(|message| mask.line(message))
                .or(failed.map(|failed| failed.cause.clone())),
            set_at: reason.and_then(|reason| reason.at.known()).map(|at| Place::new(at, mask)),
            fix: fix.map(|fix| mask.line(fix)).or(failed.and_then(|failed| failed.fix.clone())),
            cause: cause.map(|found| Cause {
                id: mask.line(&found.cause.replace('_', "-")),
                message: mask.line(&found.message),
                at: found.at.as_ref().map(|at| Place::new(at, mask)),
            }),
            evidence: cause
                .and_then(|found| found.shown_by.clone())
                .or_else(|| failed?.error_line.clone()),
            stderr: failed.map(|failed| failed.stderr.clone()).filter(|text| !text.is_empty()),
            transport: entry.transport.map(Into::into),
            command: command_of(entry, mask),
            version: version.map(|version| mask.line(version)),
            runs: Some(Software::all(identity, mask)),
            tools: cost.map(|cost| cost.tools),
            tokens: cost.map(|cost| cost.up_front),
            tokens_if_all_loaded: cost.map(|cost| cost.if_all_loaded),
            grade: review.and_then(|review| review.grade),
            score: review.and_then(|review| review.score),
            listing: None,
            remembered,
        }
    }
}
