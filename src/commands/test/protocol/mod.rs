//! The Protocol part of readiness. None of its checks calls a tool.

mod handshake;
mod http;
mod requests;
mod stdio;

use harnesses::model::entry::Transport;

use super::part::{Check, Part};
use super::session::Session;
use crate::base::redact::Mask;
use crate::mcp::http::Endpoint;
pub use handshake::ServerFacts;

/// The checks that come before the calls.
pub struct Probed {
    checks: Vec<Check>,
    transport: Transport,
    pub answers_ping: bool,
}

pub async fn probe(
    session: &mut Session<'_>,
    server: &ServerFacts<'_>,
    remote: Option<Endpoint>,
    mask: &Mask,
) -> Probed {
    let mut checks = vec![
        handshake::handshake(server).weighing(2),
        handshake::version(server),
        requests::capabilities(session, server, mask).await.weighing(3),
        handshake::paging(server.listed).weighing(2),
    ];
    checks.extend(requests::unknown_method(session, mask).await);
    let pong = session.probe("ping").await;
    if !server.is_modern() {
        checks.push(requests::ping(&pong, mask));
    }
    match remote {
        Some(endpoint) => {
            let prober = http::Prober { endpoint, server, timeout: session.probe_timeout(), mask };
            checks.extend(prober.checks().await);
        }
        None => checks.push(stdio::exit(session.close().await, mask).weighing(2)),
    }
    checks.extend(handshake::shown(server, mask));
    Probed { checks, transport: server.transport, answers_ping: pong.is_ok() }
}

impl Probed {
    /// Adds the stdout check. It runs after the calls, since it is usually a tool that prints.
    pub fn finish(mut self, session: &Session) -> Part {
        if self.transport == Transport::Stdio {
            self.checks.push(stdio::clean_stdout(session.noise_lines()).weighing(3));
        }
        self.checks.sort_by_key(|check| check.weight == 0);
        Part::new(self.checks)
    }
}
