//! The Protocol part of readiness. None of its checks calls a tool.

mod greeting;
mod http;
mod requests;
mod stdio;

use harnesses::model::entry::Transport;
use rmcp::model::ProtocolVersion;
use serde_json::Value;

use super::part::{Check, Part};
use super::session::Session;
use crate::base::redact::{Mask, Safe};
use crate::mcp::Failure;
use crate::mcp::catalog::{Failed, Listed};
use crate::mcp::http::Endpoint;

/// What the first connection showed.
pub struct Greeting<'a> {
    pub listed: &'a Listed,
    /// Unmasked.
    pub capabilities: &'a Value,
    pub transport: Transport,
    pub version: Safe,
}

/// The checks that come before the calls.
pub struct Probed {
    checks: Vec<Check>,
    transport: Transport,
    pub answers_ping: bool,
}

impl Greeting<'_> {
    /// Whether it speaks the era without `initialize`, sessions and `ping`.
    fn is_modern(&self) -> bool {
        self.version.as_str() >= ProtocolVersion::V_2026_07_28.as_str()
    }

    fn declares(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }
}

pub async fn probe(
    session: &mut Session<'_>,
    greeting: &Greeting<'_>,
    remote: Option<Endpoint>,
    mask: &Mask,
) -> Probed {
    let mut checks = vec![
        greeting::handshake(greeting).weighing(2),
        greeting::version(greeting),
        requests::capabilities(session, greeting, mask).await.weighing(3),
        greeting::paging(greeting.listed).weighing(2),
    ];
    checks.extend(requests::unknown_method(session, mask).await);
    let pong = session.probe("ping").await;
    if !greeting.is_modern() {
        checks.push(requests::ping(&pong, mask));
    }
    match remote {
        Some(endpoint) => {
            let prober =
                http::Prober { endpoint, greeting, timeout: session.probe_timeout(), mask };
            checks.extend(prober.checks().await);
        }
        None => checks.push(stdio::exit(session.close().await, mask).weighing(2)),
    }
    checks.extend(greeting::shown(greeting, mask));
    Probed { checks, transport: greeting.transport, answers_ping: pong.is_ok() }
}

impl Probed {
    /// Comes after the calls, since a tool's own code is what most often prints to stdout.
    pub fn finish(mut self, session: &Session) -> Part {
        if self.transport == Transport::Stdio {
            self.checks.push(stdio::clean_stdout(session.noise_lines()).weighing(3));
        }
        self.checks.sort_by_key(|check| check.weight == 0);
        Part::new(self.checks)
    }
}

fn cause(failure: &Failure, mask: &Mask) -> Safe {
    Failed::new(failure, mask).cause
}
