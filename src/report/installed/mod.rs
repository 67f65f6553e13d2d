//! The report of `installed`.

mod collision;
pub mod command;
mod entry;
mod harness;
mod headline;
mod machine;
pub mod matrix;
mod remembered;
mod server;
mod versions;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use collision::Collision;
pub use entry::{EntryRow, Scope, Software, State, Status, Transport};
pub use harness::{HarnessRow, Load};
pub use machine::Machine;
pub use remembered::Spending;
pub use server::{Listing, ServerRow};
pub use versions::{Conditions, is_pinned};

use super::SCHEMA_VERSION;
use crate::audit::{Audit, Loadout};
use crate::base::redact::{Mask, Safe};
use crate::judge::evaluate::Evaluation;
use crate::judge::policy::Verdict;
use crate::report::fixes::Fixes;

/// Which servers and tools each harness loads on one machine, for one project. A count that is not
/// known is null. Token figures are estimates, each on its harness's `token_basis`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Installed {
    pub schema_version: u32,
    pub headline: Safe,
    pub toolscore_version: Safe,
    /// RFC 3339, in UTC.
    pub generated_at: Safe,
    pub machine: Machine,
    pub request: Request,
    /// All that was asked for was done: every file was read, and every launch gave its list.
    pub complete: bool,
    /// By harness id.
    pub harnesses: IndexMap<Safe, HarnessRow>,
    /// The costliest first.
    pub servers: Vec<ServerRow>,
    pub collisions: Vec<Collision>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Absent unless a finding has a fix with one right answer, or a flag asks for those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    /// The project's path inside its repository, which SARIF paths start from.
    #[serde(skip)]
    pub subfolder: Safe,
}

/// The flags that decide what the report covers.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    pub launch: bool,
    pub remote: bool,
    pub include_unapproved: bool,
    pub allow_project: bool,
    /// Empty for all harnesses.
    pub harnesses: Vec<Safe>,
    /// Empty for all servers.
    pub only: Vec<Safe>,
}

impl Installed {
    pub fn new(
        audit: &Audit,
        evaluation: Evaluation,
        machine_id: Option<&str>,
        mask: &Mask,
    ) -> Self {
        let Evaluation { reviews, overlaps, verdict } = evaluation;
        let row = |loadout: &Loadout| {
            (loadout.config.profile().id.into(), HarnessRow::new(loadout, mask))
        };
        let harnesses = audit.loadouts.iter().map(row).collect();
        let mut servers: Vec<_> = audit
            .servers
            .iter()
            .map(|server| ServerRow::new(audit, &reviews, server, mask))
            .collect();
        servers
            .sort_by_key(|server| std::cmp::Reverse((server.tokens_if_all_loaded, server.loads())));
        let request = &audit.request;
        let named = request.harnesses.iter().filter(|_| request.harnesses_named);
        let report = Self {
            schema_version: SCHEMA_VERSION,
            headline: Safe::default(),
            toolscore_version: env!("CARGO_PKG_VERSION").into(),
            generated_at: mask.line(&format!("{:.0}", audit.finished_at)),
            machine: Machine::new(&audit.host, machine_id.unwrap_or(&audit.host_name), mask),
            request: Request {
                launch: request.launch,
                remote: request.remote,
                include_unapproved: audit.host.accept_prompts,
                allow_project: request.allow_project,
                harnesses: named.map(|harness| harness.profile().id.into()).collect(),
                only: request.only.iter().map(|name| mask.line(name)).collect(),
            },
            complete: audit.is_complete(),
            harnesses,
            servers,
            collisions: Collision::all(audit, &overlaps, mask),
            verdict,
            fixes: None,
            subfolder: mask.path(&audit.subfolder),
        };
        Self { headline: headline::of(&matrix::Matrix::of(&report)), ..report }
    }

    /// `None` if `generated_at` is not a valid timestamp.
    pub fn time(&self) -> Option<jiff::Timestamp> {
        self.generated_at.as_str().parse().ok()
    }

    /// Whether the run covered only some servers or harnesses, and so says nothing about the rest.
    pub fn is_narrowed(&self) -> bool {
        !self.request.only.is_empty() || !self.request.harnesses.is_empty()
    }

    /// When the oldest of the launches was that it has figures from, if it launched nothing itself.
    pub fn remembered_at(&self) -> Option<jiff::Timestamp> {
        self.harnesses.values().filter_map(|row| row.remembered.as_ref()?.time()).min()
    }

    pub fn entries_by_server(&self) -> impl Iterator<Item = (&ServerRow, &EntryRow)> {
        self.servers
            .iter()
            .flat_map(|server| server.configured_in.iter().map(move |entry| (server, entry)))
    }

    pub fn entries(&self) -> impl Iterator<Item = &EntryRow> {
        self.servers.iter().flat_map(|server| &server.configured_in)
    }
}
