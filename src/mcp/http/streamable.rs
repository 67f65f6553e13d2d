//! The Streamable HTTP transport: each message is a POST, answered by JSON or by an event stream.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;
use tokio::sync::Notify;

use super::events::EventStream;
use super::response::{self, has_type, header};
use super::{EVENT_STREAM, Endpoint, JSON, PROTOCOL_VERSION, SESSION_ID, protocol_headers};
use crate::mcp::dispatcher::Dispatcher;
use crate::mcp::runtime::{self, Cleanups};
use crate::mcp::{Failure, FailureKind};

/// The wait before a closed stream is resumed, unless the server names one.
const RESUME_PAUSE: Duration = Duration::from_secs(1);
const DELETE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Streamable {
    endpoint: Endpoint,
    dispatcher: Arc<Dispatcher>,
    session: OnceLock<String>,
    initialized: Notify,
}

pub fn open(
    endpoint: &Endpoint,
    dispatcher: &Arc<Dispatcher>,
    cleanups: &Cleanups,
) -> Arc<Streamable> {
    let transport = Arc::new(Streamable {
        endpoint: endpoint.clone(),
        dispatcher: Arc::clone(dispatcher),
        session: OnceLock::new(),
        initialized: Notify::new(),
    });
    let (background, cleanup) = (Arc::clone(&transport), cleanups.begin());
    tokio::spawn(async move {
        background.listen_then_end_session().await;
        drop(cleanup);
    });
    transport
}

impl Streamable {
    pub async fn post(&self, message: &Value, mut headers: HeaderMap) -> Result<(), Failure> {
        headers.extend(self.session_headers());
        let response = self.endpoint.post(message, headers).await?;
        if message["method"] == "initialize"
            && let Some(session) = header(&response, SESSION_ID)
        {
            let _ = self.session.set(session.to_owned());
        }
        if message["method"] == "notifications/initialized" {
            self.initialized.notify_one();
        }
        match message["id"].as_i64().filter(|_| message.get("method").is_some()) {
            Some(id) => self.read_reply(id, response).await,
            None => response::acknowledgement(response, &self.endpoint).await,
        }
    }

    async fn read_reply(&self, id: i64, response: Response) -> Result<(), Failure> {
        let (dispatcher, status) = (&self.dispatcher, response.status());
        if status == StatusCode::ACCEPTED && self.session.get().is_some() {
            // The reply may yet come on the session's own stream.
            return Ok(());
        }
        if status.is_success() && has_type(&response, EVENT_STREAM) {
            let events = EventStream::open(response, &self.endpoint, &self.dispatcher).await?;
            return self.read_events(id, events).await;
        }
        if status.is_success() && has_type(&response, JSON) {
            let body = response::whole_body(response, dispatcher).await?;
            let failure = Failure::broken("answered with JSON that is no JSON-RPC reply");
            let failure = failure.saying(&body);
            return self.deliver_or(id, body, failure).await;
        }
        let failure = response::failure(response, &self.endpoint, "JSON").await;
        // Since 2026-07-28, the protocol sends JSON-RPC errors with these statuses.
        if matches!(status, StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND) {
            return self.deliver_or(id, failure.said.text.clone().into_bytes(), failure).await;
        }
        Err(failure)
    }

    /// A server may close the stream after an event with an id, and have the client ask for the rest.
    async fn read_events(&self, id: i64, mut events: EventStream) -> Result<(), Failure> {
        let mut pause = RESUME_PAUSE;
        loop {
            let failure = match events.deliver_while(|| self.dispatcher.awaits(id)).await {
                Err(failure) if failure.kind == FailureKind::Ended => failure,
                result => return result,
            };
            let Some(last_id) = events.last_id else { return Err(failure) };
            pause = events.retry.unwrap_or(pause);
            tokio::time::sleep(pause).await;
            events = match self.open_stream(Some(&last_id)).await {
                Ok(resumed) => resumed,
                Err(_) => return Err(failure),
            };
            events.last_id = Some(last_id);
        }
    }

    async fn open_stream(&self, after: Option<&str>) -> Result<EventStream, Failure> {
        let mut headers = self.session_headers();
        let resumed = after.map(|id| ("last-event-id", id));
        headers.extend(protocol_headers([("accept", EVENT_STREAM)].into_iter().chain(resumed)));
        let response = self.endpoint.send(Method::GET, headers, None).await?;
        EventStream::open(response, &self.endpoint, &self.dispatcher).await
    }

    async fn deliver_or(&self, id: i64, body: Vec<u8>, failure: Failure) -> Result<(), Failure> {
        self.dispatcher.deliver(body).await?;
        if self.dispatcher.awaits(id) { Err(failure) } else { Ok(()) }
    }

    /// The protocol version and session id that `initialize` agreed on, if it was used.
    fn session_headers(&self) -> HeaderMap {
        let handshake = self.dispatcher.handshake();
        let version = handshake["protocolVersion"].as_str().map(|text| (PROTOCOL_VERSION, text));
        let session = self.session.get().map(|id| (SESSION_ID, id.as_str()));
        protocol_headers(version.into_iter().chain(session))
    }

    /// Listens for as long as the connection lasts, then ends the session if there is one.
    async fn listen_then_end_session(&self) {
        let listen_to_the_end = async {
            // A server need not offer the stream, and may close it at any time.
            match self.dispatcher.while_open(self.listen()).await {
                Ok(Err(failure)) if failure.kind == FailureKind::OverLimit => {
                    self.dispatcher.end(failure)
                }
                _ => drop(self.dispatcher.ended().await),
            }
        };
        tokio::select! {
            () = listen_to_the_end => {}
            () = runtime::interrupted() => {}
        }
        if self.session.get().is_some() {
            let delete = self.endpoint.send(Method::DELETE, self.session_headers(), None);
            let _ = tokio::time::timeout(DELETE_TIMEOUT, delete).await;
        }
    }

    /// Reads the session's own stream, which carries the server's requests, such as `roots/list`.
    async fn listen(&self) -> Result<(), Failure> {
        self.initialized.notified().await;
        if self.session.get().is_none() {
            return Ok(());
        }
        self.open_stream(None).await?.deliver_while(|| true).await
    }
}
