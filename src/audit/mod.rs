//! Finds out what each harness loads on a machine, one stage a file:
//!
//! ```text
//! host -> config -> plan -> (launches) -> diagnosis -> loadout -> servers
//! ```
//!
//! All I/O of an audit happens here. [`files`] is the counterpart for config files judged alone.

mod cache;
mod config;
mod cost;
pub mod diagnosis;
mod duplicates;
pub mod files;
mod guard;
pub mod identity;
mod loadout;
mod log;
mod outcome;
mod plan;
mod progress;
mod request;
mod servers;
mod status;
pub mod tokens;
pub mod usage;
pub mod users;

use std::path::PathBuf;

use harnesses::Host;
use harnesses::model::entry::Entry;
use rayon::prelude::*;
use tempfile::TempDir;

pub use cost::Cost;
pub use guard::is_relative;
pub use loadout::{Audited, Counts, Loadout, Member};
pub use outcome::EntryOutcome;
pub use plan::{DEFAULT_JOBS, DEFAULT_TIMEOUT};
pub use progress::command_of;
pub use request::Request;
pub use servers::{EntryRef, ServerGroup};
pub use status::{Remembered, Status};

use self::cache::Cache;
use crate::base::error::{Error, Result};
use crate::base::place;
use crate::base::redact::Mask;
use crate::base::temporary::Temporary;
use crate::mcp::oauth::login;
use crate::mcp::{Launcher, catalog};
use identity::Identity;
use plan::Plan;
use progress::LaunchProgress;

pub struct Audit {
    pub host: Host,
    pub request: Request,
    pub loadouts: Vec<Loadout>,
    pub servers: Vec<ServerGroup>,
    pub host_name: String,
    /// The project's path inside its repository.
    pub subfolder: PathBuf,
    pub finished_at: jiff::Timestamp,
    /// Dropping these waits for the servers to end and then removes their folder, so keep the audit
    /// until its report is out.
    _launcher: Option<Launcher>,
    _empty_folder: Option<Temporary<TempDir>>,
}

impl Audit {
    pub fn run(host: Host, request: Request, mask: &mut Mask) -> Result<Self> {
        let configs = config::read_all(&host, &request, mask)?;
        let plan = Plan::new(&host, &request, configs)?;
        let launched = (!plan.jobs.is_empty()).then(|| launch(&host, &request, &plan, mask));
        let (launcher, results) = launched.transpose()?.unzip();
        let results = results.unwrap_or_default();
        let loadout = |planned| Loadout::new(&host, &request, planned, &results, mask);
        let loadouts: Vec<Loadout> = plan.harnesses.into_iter().map(loadout).collect();
        loadouts.iter().for_each(|loadout| log::outcomes(loadout, mask));
        if let Some(cache) = launcher.as_ref().and_then(|_| Cache::open(&host, &request, mask)) {
            loadouts.iter().for_each(|loadout| cache.store(loadout));
            cache.prune();
        }
        Ok(Self {
            servers: servers::group(&loadouts, &request, mask),
            host_name: gethostname::gethostname().to_string_lossy().into_owned(),
            subfolder: place::subfolder(&host),
            finished_at: jiff::Timestamp::now(),
            host,
            request,
            loadouts,
            _launcher: launcher,
            _empty_folder: plan.empty_folder,
        })
    }

    /// If no launch was asked for, fills the loadouts with the tool lists of earlier launches. Rules
    /// and gates judge only what this run saw, so they must run before this.
    pub fn recall(&mut self, mask: &Mask) {
        let cache = Cache::open(&self.host, &self.request, mask).filter(|_| !self.request.launch);
        if let Some(cache) = cache.filter(Cache::exists) {
            self.loadouts.par_iter_mut().for_each(|loadout| cache.recall(loadout));
        }
    }

    /// Whether all that was asked for was done.
    pub fn is_complete(&self) -> bool {
        let is_incomplete = |outcome: &EntryOutcome| match outcome.status {
            Status::Skipped(_) | Status::Failed(_) => true,
            Status::Unlaunchable(_) => self.request.launch,
            Status::Inactive | Status::NotLaunched(_) | Status::Listed(_) => false,
        };
        let is_done = |loadout: &Loadout| {
            loadout.counts().unknown == 0 && !loadout.outcomes.iter().any(is_incomplete)
        };
        self.loadouts.iter().all(is_done)
    }

    pub fn identity(&self, server: &ServerGroup) -> Option<&Identity> {
        server.entries.iter().find_map(|entry| self.outcome(*entry).identity.as_ref())
    }

    pub fn entry(&self, reference: EntryRef) -> &Entry {
        &self.loadouts[reference.loadout].entries()[reference.entry]
    }

    pub fn outcome(&self, reference: EntryRef) -> &EntryOutcome {
        self.loadouts[reference.loadout].outcome(reference.entry)
    }
}

/// Runs the plan's jobs, and returns the status of each.
fn launch(
    host: &Host,
    request: &Request,
    plan: &Plan,
    mask: &mut Mask,
) -> Result<(Launcher, Vec<Status>)> {
    tokens::warm_up();
    let launcher = Launcher::new().map_err(|error| {
        Error::new(format!("cannot start servers: {error}"), "Run without --launch")
    })?;
    let progress = LaunchProgress::new(host, plan, mask);
    let outcomes =
        launcher.list_all(host, &plan.jobs, request.jobs, &mut |event| progress.update(&event));
    drop(progress);
    let logins = launcher.block_on(login::find_all(&plan.jobs, &outcomes, host, request.jobs));
    let results =
        catalog::mask_all(outcomes, mask).into_iter().zip(logins).map(|launch| match launch {
            (Ok(listed), _) => Status::Listed(listed.into()),
            (Err(mut failed), login) => {
                failed.fix = login.map(|login| login.fix(mask)).or(failed.fix);
                Status::Failed(failed.into())
            }
        });
    let results = results.collect();
    Ok((launcher, results))
}
