//! What an audit found out about one entry.

use std::sync::Arc;

use harnesses::Host;
use harnesses::model::entry::EntryId;

use super::config::Config;
use super::diagnosis::{Attempt, Diagnosis, Effect, Evidence, Programs, diagnose};
use super::identity::Identity;
use super::plan::Step;
use super::request::Request;
use super::status::{Remembered, Status};
use crate::mcp::catalog::{Failed, Listed};

pub struct EntryOutcome {
    pub status: Status,
    pub identity: Option<Identity>,
    /// Why an entry that loads was not listed, or would not be, if that is known.
    pub cause: Option<Diagnosis>,
    /// An earlier launch of an entry that was not launched now. See [`super::Audit::recall`].
    pub remembered: Option<Remembered>,
}

impl EntryOutcome {
    /// Whether the harness gets no tools from it. A server that wants a login may have one stored.
    pub fn fails(&self) -> bool {
        match (&self.cause, &self.status) {
            (Some(cause), _) => cause.effect == Effect::Fails,
            (None, Status::Failed(failed)) => !failed.needs_auth,
            (None, status) => matches!(status, Status::Unlaunchable(_)),
        }
    }

    /// Its tools, as listed now or as remembered.
    pub fn listed(&self) -> Option<&Arc<Listed>> {
        match &self.status {
            Status::Listed(listed) => Some(listed),
            _ => self.remembered.as_ref()?.result.as_ref().ok(),
        }
    }

    /// Whether it loads, and its tools are not known.
    pub fn is_unlisted(&self) -> bool {
        self.is_active() && self.listed().is_none()
    }

    pub fn is_active(&self) -> bool {
        !matches!(self.status, Status::Inactive)
    }
}

/// Judges the entries of one harness once the launches are over.
pub(super) struct Examiner<'a> {
    pub host: &'a Host,
    pub request: &'a Request,
    pub config: &'a Config,
    /// The status of each of the plan's jobs.
    pub results: &'a [Status],
    pub programs: Programs,
}

impl Examiner<'_> {
    /// Also adds to `diagnoses` all that was found wrong with the entry.
    pub fn outcome(
        &mut self,
        id: EntryId,
        step: &Step,
        diagnoses: &mut Vec<Diagnosis>,
    ) -> EntryOutcome {
        let (entry, status) = (&self.config.setup.entries[id], self.status(id, step));
        let identity = Identity::of_entry(entry, Some(self.host));
        let attempt = match *step {
            Step::Run { wait, in_empty_folder, .. } => {
                Some(Attempt { status: &status, wait, in_empty_folder })
            }
            Step::NoLaunch(_) => None,
        };
        let host = self.request.variables_known.then_some(self.host);
        let program = host
            .zip(entry.process())
            .map(|(host, process)| self.programs.find(host, process).clone());
        let evidence = Evidence {
            harness: self.config.harness,
            entry,
            identity: identity.as_ref(),
            problems: &self.config.setup.problems,
            host,
            attempt,
            program: program.unwrap_or_default(),
        };
        let found = diagnose(id, &evidence);
        let is_open =
            !matches!(status, Status::Inactive | Status::Listed(_) | Status::Unlaunchable(_));
        let cause = found.iter().find(|found| is_open && found.effect != Effect::Impairs).cloned();
        diagnoses.extend(found);
        EntryOutcome { status, identity, cause, remembered: None }
    }

    /// A server that answers later than its harness waits has failed, however long toolscore waited.
    fn status(&self, id: EntryId, step: &Step) -> Status {
        let status = match step {
            Step::NoLaunch(status) => status,
            Step::Run { job, .. } => self.results.get(*job).unwrap_or(&Status::NotLaunched(None)),
        };
        let limit = self.config.profile().launching.limit_for(&self.config.setup.entries[id]);
        match status {
            Status::Listed(listed) if limit.is_some_and(|limit| listed.elapsed > limit) => {
                Status::Failed(Failed::late(listed).into())
            }
            other => other.clone(),
        }
    }
}
