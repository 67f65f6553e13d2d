//! The main job, one stage a file:
//!
//! ```text
//! host -> configs -> plan -> outcomes -> catalogues -> loadouts
//! ```

mod announce;
mod collisions;
mod config;
pub mod diagnosis;
pub mod files;
mod guard;
pub mod identity;
mod loadout;
mod plan;
mod servers;
pub mod tokens;
mod twins;
pub mod users;

use std::time::Duration;

use harnesses::model::entry::Entry;
use harnesses::{Harness, Host};

pub use announce::command_of;
pub use collisions::{Likeness, Overlaps};
pub use config::Config;
pub use loadout::{Cost, Loadout, Member, Status};
pub use plan::DEFAULT_TIMEOUT;
pub use servers::{EntryRef, Server};

use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::base::temporary::Registration;
use crate::mcp::oauth::login;
use crate::mcp::{Launcher, catalog};
use identity::Identity;
use plan::Plan;

#[derive(Clone)]
pub struct Request {
    pub harnesses: Vec<&'static dyn Harness>,
    /// The user named the harnesses, so each has a row even if it left no file.
    pub harnesses_named: bool,
    /// Server names; empty for all.
    pub only: Vec<String>,
    /// False for another user's session, whose variables and `PATH` cannot be seen.
    pub variables_known: bool,
    pub launch: bool,
    pub remote: bool,
    pub allow_project: bool,
    pub timeout: Option<Duration>,
    pub jobs: usize,
}

impl Request {
    pub fn covers(&self, server: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == server)
    }
}

pub struct Audit {
    pub host: Host,
    pub request: Request,
    pub loadouts: Vec<Loadout>,
    pub servers: Vec<Server>,
    pub overlaps: Overlaps,
    /// Keep the audit until its report is out: dropping these waits for the servers to end, and
    /// then removes their folder.
    running: Option<(Launcher, Option<(tempfile::TempDir, Registration)>)>,
}

impl Audit {
    pub fn run(host: Host, request: Request, mask: &mut Mask) -> Result<Self> {
        let configs = config::read_all(&host, &request, mask)?;
        let Plan { jobs, steps, empty_folder } = Plan::new(&host, &request, &configs)?;
        let mut running = None;
        let mut results = Vec::new();
        if !jobs.is_empty() {
            tokens::warm_up();
            let launcher = Launcher::new().map_err(|error| {
                Error::new(format!("cannot start servers: {error}"), "Run without --launch")
            })?;
            let mut announcer = announce::Announcer::new(&host, &configs, &steps, &jobs, mask);
            let outcomes =
                launcher.list_all(&host, &jobs, request.jobs, &mut |it| announcer.hear(&it));
            drop(announcer);
            let logins =
                launcher.block_on(login::find_all(&jobs, &outcomes, &host.env, request.jobs));
            let mut masked = catalog::mask_all(outcomes, mask);
            for (result, login) in masked.iter_mut().zip(logins) {
                if let (Err(failed), Some(login)) = (result, login) {
                    failed.fix = Some(login.fix(mask));
                }
            }
            results = masked.into_iter().map(Status::from).collect();
            running = Some((launcher, empty_folder));
        }
        let loadouts: Vec<Loadout> = configs
            .into_iter()
            .zip(steps)
            .map(|(config, steps)| Loadout::new(&host, config, steps, &results, mask))
            .collect();
        let servers = servers::group(&loadouts, &request, mask);
        let overlaps = collisions::find(&loadouts);
        Ok(Self { host, request, loadouts, servers, overlaps, running })
    }

    /// Ends the servers, and leaves the memory to the exit, which frees it far sooner.
    pub fn abandon(mut self) {
        self.running = None;
        std::mem::forget(self);
    }

    /// Whether all that was asked for was done.
    pub fn is_complete(&self) -> bool {
        let undone = |status: &Status| match status {
            Status::Skipped(_) | Status::Failed(_) => true,
            Status::Unlaunchable(_) => self.request.launch,
            Status::Inactive | Status::NotLaunched(_) | Status::Listed(_) => false,
        };
        self.loadouts.iter().all(|it| it.unknowns() == 0 && !it.statuses.iter().any(undone))
    }

    pub fn identity(&self, server: &Server) -> Option<&Identity> {
        server.entries.iter().find_map(|it| self.loadouts[it.loadout].identities[it.entry].as_ref())
    }

    pub fn entry(&self, reference: EntryRef) -> &Entry {
        &self.loadouts[reference.loadout].entries()[reference.entry]
    }
}
