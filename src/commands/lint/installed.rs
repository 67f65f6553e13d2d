//! Lists the tools of a server that a harness has, for `lint NAME`.

use std::time::Duration;

use harnesses::Host;

use crate::audit::{Audit, DEFAULT_JOBS, EntryRef, Request, Status};
use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::base::suggest::did_you_mean;
use crate::commands::flags::audit::HarnessArg;

#[derive(clap::Args)]
#[command(next_help_heading = "With NAME")]
pub struct InstalledArgs {
    #[command(flatten)]
    harness: HarnessArg,

    /// Run it even if the project defines it and the harness has no stored trust for that
    #[arg(long, requires = "installed")]
    allow_project: bool,
}

impl InstalledArgs {
    /// Launches the entry of the first harness that can start a server of this name.
    pub fn launch(
        &self,
        name: &str,
        host: &Host,
        timeout: Option<Duration>,
        mask: &mut Mask,
    ) -> Result<(Audit, EntryRef)> {
        let request = Request {
            harnesses: self.harness.selected(),
            harnesses_named: self.harness.is_restricted(),
            only: Vec::new(),
            variables_known: true,
            launch: false,
            remote: false,
            allow_project: self.allow_project,
            timeout,
            jobs: DEFAULT_JOBS.into(),
            cache: false,
        };
        let plain = Audit::run(host.clone(), request.clone(), mask)?;
        let harness = plain.loadouts[best_entry(&plain, name)?.loadout].config.harness;
        let (harnesses, only) = (vec![harness], vec![name.to_owned()]);
        let request = Request { harnesses, only, launch: true, remote: true, ..request };
        let audit = Audit::run(host.clone(), request, mask)?;
        let entry = best_entry(&audit, name)?;
        Ok((audit, entry))
    }
}

fn best_entry(audit: &Audit, name: &str) -> Result<EntryRef> {
    let all = || audit.servers.iter().flat_map(|server| server.entries.iter().copied());
    let rank = |at: &EntryRef| {
        let outcome = audit.outcome(*at);
        let can_start = matches!(outcome.status, Status::NotLaunched(None) | Status::Listed(_));
        (!outcome.is_active(), !can_start, outcome.fails(), at.loadout)
    };
    all().filter(|at| audit.entry(*at).name == name).min_by_key(rank).ok_or_else(|| {
        let advice = did_you_mean(name, all().map(|at| audit.entry(at).name.as_str()));
        let usual = "`toolscore` shows the names. For another server, use --server, --url, --tools or --source";
        Error::new(format!("no installed server is named `{name}`"), advice.unwrap_or(usual.into()))
    })
}
