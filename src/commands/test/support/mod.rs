//! The Support part of readiness.

mod claims;
mod github;
mod upkeep;

use std::path::Path;

use harnesses::Host;
use harnesses::model::launch::Target;

use super::part::Part;
use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::mcp::{Job, Launcher};
use github::GitHub;

/// `None` if the part is not assessed. It runs before `job`'s server is started.
pub fn assess(
    repo: Option<&str>,
    claims: Option<&Path>,
    launcher: &Launcher,
    host: &Host,
    job: &Job,
    mask: &mut Mask,
) -> Result<Option<Part>> {
    if claims.is_some() && matches!(job.target, Target::Stdio(_)) {
        let advice = "It describes a remote service: use --url, or leave the flag out";
        return Err(Error::new("--support goes only with --url", advice));
    }
    let github = repo.map(|repo| GitHub::new(repo, host, job.timeout, mask));
    let github = github.transpose()?;
    let claims = claims.map(|path| claims::read(path, mask)).transpose()?;
    let upkeep = github.map(|github| launcher.block_on(upkeep::checks(&github, mask)));
    let checks: Vec<_> = upkeep.into_iter().chain(claims).flatten().collect();
    Ok((!checks.is_empty()).then(|| Part::new(checks)))
}
