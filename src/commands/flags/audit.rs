//! The flags of every command that audits a machine.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use harnesses::{Harness, Host};

use super::values;
use crate::audit::{DEFAULT_JOBS, Request};
use crate::base::error::Result;
use crate::commands::flags::context::Context;

#[derive(clap::Args, Clone)]
pub struct AuditArgs {
    /// The folder that the harness is started in
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub project: PathBuf,
    #[command(flatten)]
    pub harness: HarnessArg,
    /// Only these servers, by name
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Start the local servers that a harness would start, exactly as it would, and list their tools
    #[arg(long)]
    pub launch: bool,
    /// With --launch, also contact remote servers
    #[arg(long, requires = "launch")]
    pub remote: bool,
    /// Treat pending trust and approval prompts as accepted; explicit rejections still hold
    #[arg(long)]
    pub include_unapproved: bool,
    /// Run what the project's files define even where the harness has no stored trust for it
    #[arg(long)]
    pub allow_project: bool,
    /// How long to wait for each server; its harness's own limit still decides whether it fails
    /// [default: the limit that its config sets, else 30]
    #[arg(long, value_name = "SECS", value_parser = values::timeout)]
    pub timeout: Option<Duration>,
    /// How many servers to start at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_JOBS, value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: u16,

    /// Neither use nor store the results of earlier launches
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(clap::Args, Clone)]
pub struct HarnessArg {
    /// Only these harnesses
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "all", value_parser = harness_ids())]
    harness: Vec<String>,
}

impl HarnessArg {
    pub fn is_restricted(&self) -> bool {
        !self.harness.iter().any(|id| id == "all")
    }

    pub fn selected(&self) -> Vec<&'static dyn Harness> {
        let mut all = harnesses::all();
        all.retain(|harness| {
            !self.is_restricted() || self.harness.iter().any(|id| id == harness.profile().id)
        });
        all
    }
}

impl AuditArgs {
    pub fn host(&self, context: &Context) -> Result<Host> {
        Ok(Host { accept_prompts: self.include_unapproved, ..context.host.host(&self.project)? })
    }

    pub fn request(&self) -> Request {
        Request {
            harnesses: self.harness.selected(),
            harnesses_named: self.harness.is_restricted(),
            only: self.only.clone(),
            variables_known: true,
            launch: self.launch,
            remote: self.remote,
            allow_project: self.allow_project,
            timeout: self.timeout,
            jobs: self.jobs.into(),
            cache: !self.no_cache,
        }
    }
}

/// An id's first word stands for the first harness that has it.
fn harness_ids() -> impl TypedValueParser<Value = String> {
    let ids: Vec<&str> =
        harnesses::all().into_iter().map(|harness| harness.profile().id).chain(["all"]).collect();
    let first_word = |id: &'static str| id.split('-').next().unwrap_or(id);
    let values: Vec<_> =
        ids.iter().map(|id| PossibleValue::new(id).alias(first_word(id))).collect();
    PossibleValuesParser::new(values).map(move |given| {
        let short = ids.iter().find(|id| first_word(id) == given);
        short.map_or(given.clone(), |id| (*id).to_owned())
    })
}
