//! Connects to a job's server. It picks the transport and the protocol version, and retries where a
//! harness would.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use harnesses::Host;
use harnesses::model::client::{Client, Discovers};
use harnesses::model::entry::Transport;
use harnesses::model::launch::{Process, Remote, RemoteProtocol, Target};
use rmcp::model::{ErrorCode, ProtocolVersion};
use rmcp::service::ClientLifecycleMode as Mode;

use super::bridge::{Bridge, Writer};
use super::connection::{Connection, Link};
use super::dispatcher::Dispatcher;
use super::header_helper::{self, Headers};
use super::http::{Endpoint, Network, old_sse, streamable};
use super::limits::Deadline;
use super::runtime::{Cleanups, lock};
use super::{Failure, FailureKind, Listing, listing, stdio};

/// The error with which a server that only knows `server/discover` answers `initialize`.
const MODERN_ONLY: FailureKind = FailureKind::Rpc(ErrorCode::UNSUPPORTED_PROTOCOL_VERSION.0);

/// How long the other transport is tried after a failure.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// One launch of a server. Equal jobs give equal listings, so config entries can share a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub target: Target,
    pub client: Client,
    /// The time allowed from the start of the process to the last page of tools.
    pub timeout: Duration,
}

pub struct Connector {
    host: Host,
    pub job: Job,
    cleanups: Cleanups,
    helper_headers: Mutex<Headers>,
}

#[derive(Clone, Copy)]
enum Route<'a> {
    Stdio(&'a Process),
    Streamable(&'a Endpoint),
    OldSse(&'a Endpoint),
}

impl Connector {
    pub(super) fn new(host: Host, job: Job, cleanups: Cleanups) -> Self {
        Self { host, job, cleanups, helper_headers: Mutex::default() }
    }

    /// Starts or contacts the server and shakes hands, within the job's timeout.
    pub async fn open(&self) -> Result<Connection, Failure> {
        self.open_by(Deadline::after(self.job.timeout)).await
    }

    /// Opens a connection, lists the tools and disconnects, within the job's timeout.
    pub async fn list(&self) -> Result<Listing, Failure> {
        let deadline = Deadline::after(self.job.timeout);
        match self.open_by(deadline).await {
            Ok(connection) => listing::list(&connection, deadline).await,
            Err(mut failure) => {
                failure.traces.answers_on = self.other_transport(&failure).await;
                Err(failure)
            }
        }
    }

    /// The transport that the entry does not ask for, if its URL completes a handshake on that.
    async fn other_transport(&self, failure: &Failure) -> Option<Transport> {
        use FailureKind::{Broken, Ended, HttpStatus, Rpc, TimedOut};
        let Target::Remote(remote) = &self.job.target else { return None };
        let is_mismatch = match (remote.protocol, failure.kind) {
            (RemoteProtocol::Http, _) if self.falls_back(remote, failure) => false,
            (RemoteProtocol::Http | RemoteProtocol::Sse, kind) => {
                matches!(
                    kind,
                    HttpStatus(400 | 404..=406 | 415 | 501) | Broken | Ended | Rpc(_) | TimedOut
                )
            }
            (RemoteProtocol::HttpThenSse | RemoteProtocol::WebSocket, _) => false,
        };
        if !is_mismatch {
            return None;
        }
        let deadline = Deadline::after(self.job.timeout.min(PROBE_TIMEOUT));
        let network = Network::new(&self.host, &self.job.client, Some(remote));
        let headers = remote.headers_with(self.helper_headers());
        let endpoint = &Endpoint::new(remote.url(), &headers, &network).ok()?;
        let route = match remote.protocol {
            RemoteProtocol::Sse => Route::Streamable(endpoint),
            _ => Route::OldSse(endpoint),
        };
        Some(self.attempt(route, Mode::Initialize, deadline).await.ok()?.transport())
    }

    /// Every header that the job's header helper has printed so far, for the mask.
    pub fn helper_headers(&self) -> Headers {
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

    async fn open_remote(
        &self,
        remote: &Remote,
        deadline: Deadline,
    ) -> Result<Connection, Failure> {
        if remote.protocol == RemoteProtocol::WebSocket {
            let failure = Failure::unreachable("uses WebSocket, which is not supported");
            return Err(failure.fix("Use the server's HTTP endpoint, if it has one"));
        }
        let endpoint = deadline.bound(self.endpoint(remote)).await??;
        // HTTP+SSE was retired before `server/discover` was added, so it always uses `initialize`.
        let old_sse = self.attempt(Route::OldSse(&endpoint), Mode::Initialize, deadline);
        if remote.protocol == RemoteProtocol::Sse {
            return old_sse.await;
        }
        match self.negotiate(Route::Streamable(&endpoint), deadline).await {
            Err(first) if self.falls_back(remote, &first) => {
                let is_absent =
                    |failure: &Failure| matches!(failure.kind, FailureKind::HttpStatus(404 | 405));
                let more_informative = |second: Failure| {
                    if is_absent(&first) && !is_absent(&second) || second.needs_auth() {
                        second
                    } else {
                        first
                    }
                };
                old_sse.await.map_err(more_informative)
            }
            result => result,
        }
    }

    fn falls_back(&self, remote: &Remote, failure: &Failure) -> bool {
        let statuses = self.job.client.falls_back_to_sse;
        remote.protocol == RemoteProtocol::HttpThenSse && !failure.is_final()
            || matches!(failure.kind, FailureKind::HttpStatus(status) if statuses.contains(&status))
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
        Endpoint::new(
            remote.url(),
            &headers,
            &Network::new(&self.host, &self.job.client, Some(remote)),
        )
    }

    /// Tries `server/discover` first if the harness does. That probe can crash an older server, and
    /// a newer server that starts slowly is mistaken for an older one. One more attempt on a fresh
    /// connection handles both.
    async fn negotiate(&self, route: Route<'_>, deadline: Deadline) -> Result<Connection, Failure> {
        if let (Discovers::Never, _) | (Discovers::OverStdio, Route::Streamable(_)) =
            (self.job.client.discovers, route)
        {
            return self.attempt(route, Mode::Initialize, deadline).await;
        }
        let modern = || vec![ProtocolVersion::V_2026_07_28];
        let probe = Mode::Auto { preferred_versions: modern(), legacy_version: None };
        let first = match self.attempt(route, probe, deadline).await {
            // A gateway may refuse only the method that it does not know.
            Err(failure) if !failure.is_final() || failure.needs_auth() => failure,
            result => return result,
        };
        if matches!(route, Route::Stdio(_)) && deadline.bound(self.all_ended()).await.is_err() {
            return Err(first);
        }
        let mode = match first.kind {
            MODERN_ONLY => Mode::Discover { preferred_versions: modern() },
            _ => Mode::Initialize,
        };
        let second = self.attempt(route, mode, deadline).await;
        second.map_err(|second| if second.kind == MODERN_ONLY { first } else { second })
    }

    async fn attempt(
        &self,
        route: Route<'_>,
        mode: Mode,
        deadline: Deadline,
    ) -> Result<Connection, Failure> {
        let (dispatcher, queues) = Dispatcher::new(&self.host.cwd);
        let (writer, process, transport) = match route {
            Route::Stdio(process) => {
                let (writer, handle) =
                    stdio::open(process, &self.host, &dispatcher, &self.cleanups)?;
                (writer, Some(handle), Transport::Stdio)
            }
            Route::Streamable(endpoint) => {
                let transport = streamable::open(endpoint, &dispatcher, &self.cleanups);
                (Writer::Streamable(transport), None, Transport::Http)
            }
            Route::OldSse(endpoint) => {
                let post_to = deadline.bound(old_sse::open(endpoint, &dispatcher)).await??;
                (Writer::OldSse(Arc::new(post_to)), None, Transport::Sse)
            }
        };
        let link = Link { dispatcher: Arc::clone(&dispatcher), process, transport };
        let bridge = Bridge::new(writer, dispatcher, queues);
        Connection::handshake(link, bridge, self.job.client, mode, deadline).await
    }
}
