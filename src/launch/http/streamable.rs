//! The Streamable HTTP transport: each message is a POST, answered by JSON or by an event stream.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::BoxFuture;
use reqwest::header::HeaderMap;
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;
use tokio::sync::Notify;

use super::response::{self, EventStream, has_type};
use super::{EVENT_STREAM, Endpoint, JSON, protocol_headers};
use crate::launch::bridge::Outlet;
use crate::launch::inbox::Inbox;
use crate::launch::runtime::{self, Cleanups};
use crate::launch::{Failure, FailureKind};
use crate::redact::Excerpt;

const SESSION_ID: &str = "mcp-session-id";
const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);

struct Streamable {
    endpoint: Endpoint,
    inbox: Arc<Inbox>,
    session: OnceLock<String>,
    initialized: Notify,
}

pub fn open(endpoint: &Endpoint, inbox: &Arc<Inbox>, cleanups: &Cleanups) -> Arc<dyn Outlet> {
    let transport = Arc::new(Streamable {
        endpoint: endpoint.clone(),
        inbox: Arc::clone(inbox),
        session: OnceLock::new(),
        initialized: Notify::new(),
    });
    let (background, cleanup) = (Arc::clone(&transport), cleanups.begin());
    tokio::spawn(async move {
        background.attend_session().await;
        drop(cleanup);
    });
    transport
}

impl Outlet for Streamable {
    fn send<'a>(&'a self, message: &'a Value) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(self.post(message))
    }
}

impl Streamable {
    async fn post(&self, message: &Value) -> Result<(), Failure> {
        let body = Some(message.to_string());
        let response = self.endpoint.send(Method::POST, self.post_headers(message), body).await?;
        if message["method"] == "initialize"
            && let Some(Ok(session)) = response.headers().get(SESSION_ID).map(|it| it.to_str())
        {
            let _ = self.session.set(session.to_owned());
        }
        if message["method"] == "notifications/initialized" {
            self.initialized.notify_one();
        }
        match message["id"].as_i64().filter(|_| message.get("method").is_some()) {
            Some(id) => self.read_reply(id, response).await,
            None if response.status().is_success() => Ok(()),
            None => Err(response::failure(response, &self.endpoint, "an acknowledgement").await),
        }
    }

    async fn read_reply(&self, id: i64, response: Response) -> Result<(), Failure> {
        let (inbox, status) = (&self.inbox, response.status());
        if status == StatusCode::ACCEPTED && self.session.get().is_some() {
            // The reply may yet come on the session's own stream.
            return Ok(());
        }
        if status.is_success() && has_type(&response, EVENT_STREAM) {
            let events = EventStream::open(response, &self.endpoint).await?;
            return events.deliver_while(inbox, || inbox.awaits(id)).await;
        }
        if status.is_success() && has_type(&response, JSON) {
            let body = response::whole_body(response, inbox).await?;
            let said = Excerpt::start_of(&body);
            let failure = Failure::broken("answered with JSON that is no JSON-RPC reply");
            return self.deliver_or(id, body, Failure { said, ..failure }).await;
        }
        let failure = response::failure(response, &self.endpoint, "JSON").await;
        // The newer era sends its JSON-RPC errors under these statuses.
        if matches!(status, StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND) {
            return self.deliver_or(id, failure.said.text.clone().into_bytes(), failure).await;
        }
        Err(failure)
    }

    async fn deliver_or(&self, id: i64, body: Vec<u8>, failure: Failure) -> Result<(), Failure> {
        self.inbox.deliver(body).await?;
        if self.inbox.awaits(id) { Err(failure) } else { Ok(()) }
    }

    /// What the older era's handshake settled, if there was one.
    fn session_headers(&self) -> HeaderMap {
        let handshake = self.inbox.handshake();
        let version = handshake["protocolVersion"].as_str().map(|it| ("mcp-protocol-version", it));
        let session = self.session.get().map(|id| (SESSION_ID, id.as_str()));
        protocol_headers(version.into_iter().chain(session))
    }

    fn post_headers(&self, message: &Value) -> HeaderMap {
        let mut headers = self.session_headers();
        let accept = format!("{JSON}, {EVENT_STREAM}");
        headers.extend(protocol_headers([("accept", accept.as_str()), ("content-type", JSON)]));
        let params = &message["params"];
        let version = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let name = params["name"].as_str().or(params["uri"].as_str()).map(header_safe);
        // Parts of the body are repeated in headers, for gateways to route by.
        let repeated = [
            ("mcp-protocol-version", version),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", name.as_deref()),
        ];
        let present = repeated.into_iter().filter_map(|(header, value)| Some((header, value?)));
        headers.extend(protocol_headers(present));
        headers
    }

    /// Listens for as long as the connection lasts, then ends the session if there is one.
    async fn attend_session(&self) {
        let listen_to_the_end = async {
            // A server need not offer the stream, and may close it at any time.
            match self.inbox.while_open(self.listen()).await {
                Ok(Err(failure)) if failure.kind == FailureKind::OverLimit => {
                    self.inbox.end(failure)
                }
                _ => drop(self.inbox.ended().await),
            }
        };
        tokio::select! {
            () = listen_to_the_end => {}
            () = runtime::interrupted() => {}
        }
        if self.session.get().is_some() {
            let farewell = self.endpoint.send(Method::DELETE, self.session_headers(), None);
            let _ = tokio::time::timeout(FAREWELL_PATIENCE, farewell).await;
        }
    }

    /// A session's own stream brings what belongs to no request of ours, such as `roots/list`.
    async fn listen(&self) -> Result<(), Failure> {
        self.initialized.notified().await;
        if self.session.get().is_none() {
            return Ok(());
        }
        let mut headers = self.session_headers();
        headers.extend(protocol_headers([("accept", EVENT_STREAM)]));
        let response = self.endpoint.send(Method::GET, headers, None).await?;
        EventStream::open(response, &self.endpoint).await?.deliver_while(&self.inbox, || true).await
    }
}

/// The protocol's encoding for a value that a header cannot carry as it is.
fn header_safe(value: &str) -> String {
    let printable = value.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if printable && value.trim() == value && !value.starts_with("=?base64?") {
        return value.to_owned();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(value))
}
