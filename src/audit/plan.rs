//! Decides what to start, and which entries share a launch.

use std::path::Path;
use std::time::Duration;

use harnesses::Host;
use harnesses::document::Diagnostic;
use harnesses::model::entry::Entry;
use harnesses::model::launch::Target;
use tempfile::TempDir;

use super::config::Config;
use super::guard;
use super::request::Request;
use super::status::Status;
use crate::base::error::{Error, Result};
use crate::base::temporary::Temporary;
use crate::mcp::{self, Job};

pub const DEFAULT_JOBS: u16 = 16;
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    pub harnesses: Vec<HarnessPlan>,
    /// The working folder of the servers that the guard keeps out of the project.
    pub empty_folder: Option<Temporary<TempDir>>,
}

pub struct HarnessPlan {
    pub config: Config,
    /// One for each entry.
    pub steps: Vec<Step>,
}

pub enum Step {
    /// The entry is not started, so its status is already known.
    NoLaunch(Status),
    Run {
        job: usize,
        wait: Duration,
        in_empty_folder: bool,
    },
}

impl Plan {
    pub fn new(host: &Host, request: &Request, configs: Vec<Config>) -> Result<Self> {
        let mut plan = Self::default();
        for config in configs {
            let steps =
                config.setup.entries.iter().map(|entry| plan.step(host, request, &config, entry));
            let steps = steps.collect::<Result<_>>()?;
            plan.harnesses.push(HarnessPlan { config, steps });
        }
        Ok(plan)
    }

    fn step(
        &mut self,
        host: &Host,
        request: &Request,
        config: &Config,
        entry: &Entry,
    ) -> Result<Step> {
        if !entry.loads() || !request.covers(&entry.name) {
            return Ok(Step::NoLaunch(Status::Inactive));
        }
        let launch = match &entry.launch {
            Some(Ok(launch)) => launch,
            Some(Err(reason)) => return Ok(Step::NoLaunch(Status::Unlaunchable(reason.clone()))),
            None => {
                let text = "it needs a value that only the running harness has, such as the answer to a prompt";
                let reason =
                    entry.needs_harness.clone().unwrap_or_else(|| Diagnostic::explanation(text));
                return Ok(refused(reason, request.launch));
            }
        };
        let asked = request.launch && (request.remote || matches!(launch.target, Target::Stdio(_)));
        let guarded = !request.allow_project && !config.setup.project_trusted;
        if guarded && let Some(reason) = guard::refusal(host, config, entry, &launch.target) {
            return Ok(refused(reason, asked));
        }
        if !asked {
            return Ok(Step::NoLaunch(Status::NotLaunched(None)));
        }
        let mut launch = launch.clone();
        let in_empty_folder =
            guarded && guard::redirect(host, &mut launch.target, self.empty_folder()?);
        if let Some(reason) = guard::refusal_as_root(host, entry, &launch.target) {
            return Ok(refused(reason, asked));
        }
        let timeout = request.timeout.or(launch.timeout).unwrap_or(DEFAULT_TIMEOUT);
        let job = Job { target: launch.target, client: config.profile().client, timeout };
        Ok(Step::Run { job: self.add_job(job), wait: timeout, in_empty_folder })
    }

    fn empty_folder(&mut self) -> Result<&Path> {
        let create = || tempfile::Builder::new().prefix("toolscore-").rand_bytes(8).tempdir();
        let folder = match self.empty_folder.take() {
            Some(folder) => folder,
            None => {
                mcp::handle_signals().and_then(|()| Temporary::new(create)).map_err(|error| {
                    let message =
                        format!("cannot make an empty folder to start servers in: {error}");
                    Error::new(message, "Point TMPDIR at a folder that you can write to")
                })?
            }
        };
        Ok(self.empty_folder.insert(folder).file.path())
    }

    /// Returns the index of the job, or of an equal one that is already planned.
    fn add_job(&mut self, job: Job) -> usize {
        self.jobs.iter().position(|planned| *planned == job).unwrap_or_else(|| {
            self.jobs.push(job);
            self.jobs.len() - 1
        })
    }
}

/// The step for an entry that toolscore will not start. `asked` is whether the user wanted it to.
fn refused(reason: Diagnostic, asked: bool) -> Step {
    Step::NoLaunch(if asked { Status::Skipped(reason) } else { Status::NotLaunched(Some(reason)) })
}
