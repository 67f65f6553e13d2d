//! Tells a user how to log in to a server that refused an audit's request.

use std::time::Duration;

use futures::future::join_all;
use harnesses::Host;
use harnesses::model::launch::Target;
use tokio::sync::Semaphore;

use super::{Discovery, FetchError};
use crate::base::redact::{Mask, Safe, safe};
use crate::mcp::http::Network;
use crate::mcp::{Deadline, FailureKind, Job, Outcome};

/// The time for all servers together. It is short, because the report is complete without this.
const TIMEOUT: Duration = Duration::from_secs(3);

pub enum Login {
    OAuth { issuer: String, needs_client_id: bool },
    StaticKey,
}

/// Gives one item for each job: `None` if the job was not refused, or nothing certain was found.
pub async fn find_all(
    jobs: &[Job],
    outcomes: &[Outcome],
    host: &Host,
    parallel: usize,
) -> Vec<Option<Login>> {
    let deadline = Deadline::after(TIMEOUT);
    let slots = &Semaphore::new(parallel.clamp(1, Semaphore::MAX_PERMITS));
    let search = |(job, outcome)| async move {
        let _slot = slots.acquire().await;
        find(job, outcome, host, deadline).await
    };
    join_all(jobs.iter().zip(outcomes).map(search)).await
}

async fn find(job: &Job, outcome: &Outcome, host: &Host, deadline: Deadline) -> Option<Login> {
    let Target::Remote(remote) = &job.target else { return None };
    let failure = outcome.result.as_ref().err().filter(|failure| failure.needs_auth())?;
    let network = &Network::new(host, &job.client, Some(remote));
    let found = Discovery::run(remote, failure, network, deadline).await;
    if let Some(issuer) = found.issuer() {
        let server = found.authorization_server.as_ref();
        let needs_client_id = server.is_ok_and(|server| server.registrations().is_empty());
        return Some(Login::OAuth { issuer: issuer.to_owned(), needs_client_id });
    }
    let has_no_oauth = found.challenge.resource_metadata.is_none()
        && matches!(
            (found.resource, found.authorization_server),
            (Err(FetchError::Absent), Err(FetchError::Absent))
        );
    // A 403 may as well come from a firewall.
    (has_no_oauth && failure.kind == FailureKind::HttpStatus(401)).then_some(Login::StaticKey)
}

impl Login {
    /// A sentence without a full stop.
    pub fn fix(&self, mask: &Mask) -> Safe {
        let Self::OAuth { issuer, needs_client_id } = self else {
            return "It publishes no OAuth metadata, so it wants a static key: give the entry a \
                    valid one"
                .into();
        };
        let how =
            if *needs_client_id { ", using a client id registered there by hand" } else { "" };
        safe!(
            "Log in with {} from the harness{}. toolscore uses no stored login, so it may work there already",
            mask.url(issuer.as_str()).cut(100),
            how
        )
    }
}
