//! Decides what to start, and which entries share a launch.

use std::collections::HashMap;
use std::time::Duration;

use harnesses::Host;
use harnesses::document::Diagnostic;
use harnesses::model::entry::Entry;
use harnesses::model::launch::{Launch, Target};
use tempfile::TempDir;

use super::config::Config;
use super::guard;
use super::outcome::Status;
use super::request::Request;
use crate::base::error::{Error, Result};
use crate::base::temporary::{self, Registration};
use crate::mcp::{self, Job};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Plan {
    pub jobs: Vec<Job>,
    pub harnesses: Vec<HarnessPlan>,
    pub empty_folder: Option<EmptyFolder>,
}

pub struct HarnessPlan {
    pub config: Config,
    /// One for each entry.
    pub steps: Vec<Step>,
}

/// Where guarded servers start.
pub type EmptyFolder = (TempDir, Registration);

pub enum Step {
    /// The entry does not load, or `--only` leaves it out.
    Nothing,
    /// It loads, but starting it was not asked for.
    NotAsked,
    /// toolscore does not start it, or would not if that were asked for.
    Withheld {
        reason: Diagnostic,
        asked: bool,
    },
    /// The harness gives up on it before starting anything.
    Unlaunchable(Diagnostic),
    Run {
        job: usize,
        in_empty_folder: bool,
    },
}

impl Step {
    /// `results` tell how each job ended.
    pub fn status(self, results: &[Status]) -> Status {
        match self {
            Self::Nothing => Status::Inactive,
            Self::NotAsked => Status::NotLaunched(None),
            Self::Withheld { reason, asked: false } => Status::NotLaunched(Some(reason)),
            Self::Withheld { reason, asked: true } => Status::Skipped(reason),
            Self::Unlaunchable(reason) => Status::Unlaunchable(reason),
            Self::Run { job, .. } => results.get(job).cloned().unwrap_or(Status::NotLaunched(None)),
        }
    }
}

struct Planner<'a> {
    host: &'a Host,
    request: &'a Request,
    plan: Plan,
    /// Jobs by program and arguments or by URL, so that a job is compared with few others.
    by_address: HashMap<Vec<String>, Vec<usize>>,
}

impl Plan {
    pub fn new(host: &Host, request: &Request, configs: Vec<Config>) -> Result<Self> {
        let plan = Self { jobs: Vec::new(), harnesses: Vec::new(), empty_folder: None };
        let mut planner = Planner { host, request, plan, by_address: HashMap::new() };
        for config in configs {
            let steps = config.setup.entries.iter().map(|entry| planner.step(&config, entry));
            let steps = steps.collect::<Result<_>>()?;
            planner.plan.harnesses.push(HarnessPlan { config, steps });
        }
        Ok(planner.plan)
    }
}

impl Planner<'_> {
    fn step(&mut self, config: &Config, entry: &Entry) -> Result<Step> {
        let request = self.request;
        let launch = match &entry.launch {
            _ if !entry.loads() || !request.covers(&entry.name) => return Ok(Step::Nothing),
            Some(Ok(launch)) => launch,
            Some(Err(reason)) => return Ok(Step::Unlaunchable(reason.clone())),
            None => {
                let reason = Diagnostic::explanation(
                    "it needs a value that only the running harness has, such as the answer to a prompt",
                );
                return Ok(Step::Withheld { reason, asked: request.launch });
            }
        };
        let asked = request.launch && (request.remote || matches!(launch.target, Target::Stdio(_)));
        let guarded = !request.allow_project && !config.setup.project_trusted;
        if guarded && let Some(reason) = guard::objection(self.host, config, entry, &launch.target)
        {
            return Ok(Step::Withheld { reason, asked });
        }
        if !asked {
            return Ok(Step::NotAsked);
        }
        let mut launch = launch.clone();
        let in_empty_folder =
            guarded && guard::move_away(self.host, &mut launch.target, self.empty_folder()?);
        if let Some(reason) = guard::objection_as_root(self.host, entry, &launch.target) {
            return Ok(Step::Withheld { reason, asked });
        }
        Ok(Step::Run { job: self.job_for(config, launch), in_empty_folder })
    }

    fn empty_folder(&mut self) -> Result<&std::path::Path> {
        let create = || tempfile::Builder::new().prefix("toolscore-").rand_bytes(8).tempdir();
        let folder = match self.plan.empty_folder.take() {
            Some(folder) => folder,
            None => mcp::handle_signals().and_then(|()| temporary::register(create)).map_err(
                |error| {
                    let message =
                        format!("cannot make an empty folder to start servers in: {error}");
                    Error::new(message, "Point TMPDIR at a folder that you can write to")
                },
            )?,
        };
        Ok(self.plan.empty_folder.insert(folder).0.path())
    }

    fn job_for(&mut self, config: &Config, launch: Launch) -> usize {
        let timeout: Duration = self.request.timeout.or(launch.timeout).unwrap_or(DEFAULT_TIMEOUT);
        let address = match &launch.target {
            Target::Stdio(process) => process.words().map(str::to_owned).collect(),
            Target::Remote(remote) => vec![remote.url().to_owned()],
        };
        let job = Job { target: launch.target, client: config.profile().client, timeout };
        let (jobs, alike) = (&mut self.plan.jobs, self.by_address.entry(address).or_default());
        alike.iter().copied().find(|&index| jobs[index] == job).unwrap_or_else(|| {
            alike.push(jobs.len());
            jobs.push(job);
            jobs.len() - 1
        })
    }
}
