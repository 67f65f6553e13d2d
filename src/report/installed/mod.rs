//! The report of `installed`.

mod collision;
pub mod command;
mod entry;
mod harness;
mod headline;
mod machine;
mod server;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

pub use collision::Collision;
pub use entry::{EntryRow, Scope, Software, State, Status, Transport};
pub use harness::{HarnessRow, Load};
pub use machine::Machine;
pub use server::{Listing, ServerRow};

use super::SCHEMA_VERSION;
use crate::audit::Audit;
use crate::base::place::subfolder;
use crate::base::redact::{Mask, Safe};
use crate::judge::grade::Reviews;
use crate::judge::policy::{Policy, Verdict};

/// Which servers and tools each harness loads on one machine, for one project. A count that is not
/// known is null. Token figures are estimates, by o200k_base.
#[derive(Serialize, JsonSchema)]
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
    /// The project's path inside its repository, which SARIF paths start from.
    #[serde(skip)]
    pub subfolder: Safe,
}

/// The flags that decide what the report covers.
#[derive(Serialize, JsonSchema)]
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
    pub fn new(audit: &Audit, policy: &Policy, machine_id: Option<&str>, mask: &Mask) -> Self {
        let reviews = Reviews::new(audit);
        // First, so that the rows can reuse the memory that it needs on the way.
        let verdict = policy.judge_audit(audit, &reviews, mask);
        let rows = audit
            .loadouts
            .iter()
            .map(|it| (it.config.profile().id.into(), HarnessRow::new(it, mask)));
        let harnesses = rows.collect();
        let mut servers: Vec<_> =
            audit.servers.iter().map(|it| ServerRow::new(audit, &reviews, it, mask)).collect();
        servers
            .sort_by_key(|server| std::cmp::Reverse((server.tokens_if_all_loaded, server.loads())));
        let request = &audit.request;
        let named = request.harnesses.iter().filter(|_| request.harnesses_named);
        Self {
            schema_version: SCHEMA_VERSION,
            headline: headline::of(&harnesses, &servers),
            toolscore_version: env!("CARGO_PKG_VERSION").into(),
            generated_at: mask.line(&format!("{:.0}", jiff::Timestamp::now())),
            machine: Machine::new(&audit.host, machine_id, mask),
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
            collisions: Collision::all(audit, mask),
            verdict,
            subfolder: subfolder(&audit.host, mask),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &EntryRow> {
        self.servers.iter().flat_map(|server| &server.configured_in)
    }
}
