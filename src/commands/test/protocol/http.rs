//! The checks on sessions and `Origin`. They need requests that a good client never sends.

use std::ops::RangeInclusive;
use std::time::Duration;

use harnesses::model::entry::Transport;
use reqwest::header::HeaderMap;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use super::handshake::ServerFacts;
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::test::part::Check;
use crate::mcp::http::{
    EVENT_STREAM, Endpoint, PROTOCOL_VERSION, SESSION_ID, header, protocol_headers,
};
use crate::mcp::{Deadline, Failure};

/// This is only sent as a header's value, and is never contacted.
const FOREIGN_ORIGIN: &str = "https://toolscore.invalid";

/// A request that the server should refuse with one of `statuses`.
struct Refusal {
    id: &'static str,
    request: &'static str,
    statuses: RangeInclusive<u32>,
    fix: &'static str,
}

const ORIGIN: Refusal = Refusal {
    id: "origin",
    request: "from a foreign `Origin`",
    statuses: 400..=499,
    fix: "answer 403 to an `Origin` that is not allowed, or a web page can reach the server by \
          DNS rebinding",
};
const SESSION_REQUIRED: Refusal = Refusal {
    id: "session-required",
    request: "without its session id",
    statuses: 400..=499,
    fix: "answer 400 to a request without `Mcp-Session-Id`",
};
const SESSION_ENDED: Refusal = Refusal {
    id: "session-ended",
    request: "in a session that has ended",
    statuses: 404..=404,
    fix: "answer 404 to an unknown session id, which tells a client to start a new session",
};

pub struct Prober<'a> {
    pub endpoint: Endpoint,
    pub server: &'a ServerFacts<'a>,
    pub timeout: Duration,
    pub mask: &'a Mask,
}

struct Answer {
    status: u32,
    session: Option<String>,
}

/// The error says why a check could not be run.
type Probe = Result<Answer, Safe>;

impl Refusal {
    fn check(&self, probe: Probe) -> Check {
        let status = match probe {
            Ok(answer) => answer.status,
            Err(why) => return Check::not_run(self.id, why),
        };
        let detail = safe!("a request {} got HTTP {}", self.request, status);
        match status {
            429 => Check::not_run(self.id, detail),
            _ => Check::judged(self.id, self.statuses.contains(&status), detail, self.fix),
        }
    }
}

impl Answer {
    fn accepted(self, otherwise: &'static str) -> Probe {
        match self.status {
            200..300 => Ok(self),
            status => Err(safe!("{} (HTTP {})", otherwise, status)),
        }
    }
}

impl Prober<'_> {
    pub async fn checks(&self) -> Vec<Check> {
        // A refusal says something only if the same request is otherwise accepted.
        let control = self.handshake(None).await;
        let session =
            match control.and_then(|answer| answer.accepted("it refused a second handshake")) {
                Ok(control) => control.session,
                Err(why) => {
                    let all = [ORIGIN, SESSION_REQUIRED, SESSION_ENDED];
                    return all.map(|refusal| Check::not_run(refusal.id, &why)).into();
                }
            };
        let mut checks = Vec::new();
        if let Some(session) = &session {
            checks.push(SESSION_REQUIRED.check(self.ping(None).await));
            checks.push(SESSION_ENDED.check(self.ping_after_end(session).await));
        } else if self.server.transport == Transport::Http {
            checks.push(Check::shown("sessions", "none: it is stateless"));
        }
        let foreign = self.handshake(Some(FOREIGN_ORIGIN)).await;
        if let Ok(Answer { session: Some(session), .. }) = &foreign {
            let _ = self.end(session).await;
        }
        checks.push(ORIGIN.check(foreign).weighing(3));
        checks
    }

    async fn ping_after_end(&self, session: &str) -> Probe {
        self.end(session).await?.accepted("it does not let a client end a session")?;
        self.ping(Some(session)).await
    }

    async fn ping(&self, session: Option<&str>) -> Probe {
        self.post("ping", json!({}), self.in_session(session)).await
    }

    async fn end(&self, session: &str) -> Probe {
        self.answer(self.endpoint.send(Method::DELETE, self.in_session(Some(session)), None)).await
    }

    fn in_session(&self, session: Option<&str>) -> HeaderMap {
        let version = (PROTOCOL_VERSION, self.server.version.as_str());
        protocol_headers([version].into_iter().chain(session.map(|id| (SESSION_ID, id))))
    }

    /// Sends the request that opens a connection in the server's transport and protocol version.
    async fn handshake(&self, origin: Option<&str>) -> Probe {
        let version = &self.server.version;
        let client = json!({"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")});
        let mut headers = protocol_headers(origin.map(|origin| ("origin", origin)));
        if self.server.transport == Transport::Sse {
            headers.extend(protocol_headers([("accept", EVENT_STREAM)]));
            self.answer(self.endpoint.send(Method::GET, headers, None)).await
        } else if self.server.is_modern() {
            let meta = json!({
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientInfo": client,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            self.post("server/discover", json!({"_meta": meta}), headers).await
        } else {
            let params =
                json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
            self.post("initialize", params, headers).await
        }
    }

    async fn post(&self, method: &str, params: Value, headers: HeaderMap) -> Probe {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.answer(self.endpoint.post(&message, headers)).await
    }

    async fn answer(&self, request: impl Future<Output = Result<Response, Failure>>) -> Probe {
        let response = Deadline::after(self.timeout).bound(request).await.flatten();
        let response = response.map_err(|failure| safe!("it {}", failure.masked(self.mask)))?;
        let session = header(&response, SESSION_ID).map(Into::into);
        Ok(Answer { status: response.status().as_u16().into(), session })
    }
}
