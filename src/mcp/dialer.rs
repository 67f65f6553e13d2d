//! Reaches a job's server: picks the transport and the protocol era, and tries again where a
//! harness would.

use std::sync::{Arc, Mutex};

use harnesses::Host;
use harnesses::model::entry::Transport;
use harnesses::model::launch::{Process, Remote, RemoteProtocol, Target};
use rmcp::model::{ErrorCode, ProtocolVersion};
use rmcp::service::ClientLifecycleMode as Mode;
use secrecy::SecretString;

use super::bridge::Bridge;
use super::connection::{Connection, Link};
use super::http::{Endpoint, old_sse, streamable};
use super::inbox::Inbox;
use super::limits::Deadline;
use super::runtime::{Cleanups, lock};
use super::{Failure, FailureKind, Job, Listing, header_helper, listing, stdio};

/// What a server without `initialize` answers to it.
const MODERN_ONLY: FailureKind = FailureKind::Rpc(ErrorCode::UNSUPPORTED_PROTOCOL_VERSION.0);

pub struct Dialer {
    host: Host,
    job: Job,
    cleanups: Cleanups,
    helper_headers: Mutex<Vec<(String, SecretString)>>,
}

#[derive(Clone, Copy)]
enum Route<'a> {
    Stdio(&'a Process),
    Streamable(&'a Endpoint),
    OldSse(&'a Endpoint),
}

impl Dialer {
    pub(super) fn new(host: Host, job: Job, cleanups: Cleanups) -> Self {
        Self { host, job, cleanups, helper_headers: Mutex::default() }
    }

    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Starts or contacts the server and shakes hands, within the job's timeout.
    pub async fn open(&self) -> Result<Connection, Failure> {
        self.open_by(Deadline::after(self.job.timeout)).await
    }

    /// Opens a connection, lists the tools and lets the server go, within the job's timeout.
    pub async fn list(&self) -> Result<Listing, Failure> {
        let deadline = Deadline::after(self.job.timeout);
        listing::list(&self.open_by(deadline).await?, deadline).await
    }

    /// Every header that the job's header helper has printed so far, for the mask.
    pub fn helper_headers(&self) -> Vec<(String, SecretString)> {
        lock(&self.helper_headers).clone()
    }

    /// Waits until every connection is dropped and nothing that it started is left.
    pub async fn all_ended(&self) {
        self.cleanups.finished().await;
    }

    async fn open_by(&self, deadline: Deadline) -> Result<Connection, Failure> {
        match &self.job.target {
            Target::Stdio(process) => self.negotiate(Route::Stdio(process), deadline).await,
            Target::Remote(remote) => self.open_remote(remote, deadline).await,
        }
    }

    async fn open_remote(&self, remote: &Remote, by: Deadline) -> Result<Connection, Failure> {
        if remote.protocol == RemoteProtocol::WebSocket {
            let failure = Failure::unreachable("uses WebSocket, which is not supported");
            return Err(failure.fix("Use the server's HTTP endpoint, if it has one"));
        }
        let endpoint = by.bound(self.endpoint(remote)).await??;
        // The old transport was retired before `server/discover` came.
        let old_sse = self.attempt(Route::OldSse(&endpoint), Mode::Initialize, by);
        if remote.protocol == RemoteProtocol::Sse {
            return old_sse.await;
        }
        match self.negotiate(Route::Streamable(&endpoint), by).await {
            Err(first) if remote.protocol == RemoteProtocol::HttpThenSse && !first.is_final() => {
                let wrong_transport = matches!(first.kind, FailureKind::HttpStatus(404 | 405));
                let telling = |second: Failure| {
                    if wrong_transport || second.needs_auth() { second } else { first }
                };
                old_sse.await.map_err(telling)
            }
            result => result,
        }
    }

    async fn endpoint(&self, remote: &Remote) -> Result<Endpoint, Failure> {
        let mut headers = remote.headers.clone();
        if let Some(helper) = &remote.header_helper {
            match header_helper::run(&helper.process, &self.host, &self.cleanups).await {
                Ok(printed) => {
                    lock(&self.helper_headers).extend(printed.iter().cloned());
                    headers = remote.headers_with(printed);
                }
                Err(failure) if helper.required => return Err(failure),
                Err(_) => {}
            }
        }
        Endpoint::new(remote.url(), &headers, &self.host.env)
    }

    /// The probe for the newer era can itself break an older server, and a newer one that starts
    /// slowly is taken for an older one. One fresh attempt mends either.
    async fn negotiate(&self, route: Route<'_>, by: Deadline) -> Result<Connection, Failure> {
        if !self.job.client.discovers {
            return self.attempt(route, Mode::Initialize, by).await;
        }
        let modern = || vec![ProtocolVersion::V_2026_07_28];
        let probe = Mode::Auto { preferred_versions: modern(), legacy_version: None };
        let first = match self.attempt(route, probe, by).await {
            Err(failure) if !failure.is_final() => failure,
            result => return result,
        };
        if matches!(route, Route::Stdio(_)) && by.bound(self.all_ended()).await.is_err() {
            return Err(first);
        }
        let mode = match first.kind {
            MODERN_ONLY => Mode::Discover { preferred_versions: modern() },
            _ => Mode::Initialize,
        };
        let second = self.attempt(route, mode, by).await;
        second.map_err(|second| if second.kind == MODERN_ONLY { first } else { second })
    }

    async fn attempt(
        &self,
        route: Route<'_>,
        mode: Mode,
        by: Deadline,
    ) -> Result<Connection, Failure> {
        let (inbox, sorted) = Inbox::new(&self.host.cwd);
        let (outlet, process, transport) = match route {
            Route::Stdio(process) => {
                let (outlet, tree) = stdio::open(process, &self.host, &inbox, &self.cleanups)?;
                (outlet, Some(tree), Transport::Stdio)
            }
            Route::Streamable(endpoint) => {
                (streamable::open(endpoint, &inbox, &self.cleanups), None, Transport::Http)
            }
            Route::OldSse(endpoint) => {
                (by.bound(old_sse::open(endpoint, &inbox)).await??, None, Transport::Sse)
            }
        };
        let link = Link { inbox: Arc::clone(&inbox), process, transport };
        let bridge = Bridge::new(outlet, inbox, sorted);
        Connection::handshake(link, bridge, self.job.client, mode, by).await
    }
}
