//! Reads responses within the limits, and says what is wrong with those that are of no use.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use serde_json::Value;

use super::events::{EventParser, ServerEvent};
use super::{EVENT_STREAM, Endpoint};
use crate::launch::inbox::Inbox;
use crate::launch::limits::{Deadline, Limit, MAX_BYTES};
use crate::launch::{Failure, FailureKind};
use crate::redact::Excerpt;

/// The status has told the main thing, so an error's body is not worth the whole deadline.
const ERROR_BODY_PATIENCE: Duration = Duration::from_secs(1);

pub fn header<'r>(response: &'r Response, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

pub fn has_type(response: &Response, media_type: &str) -> bool {
    let value = header(response, "content-type");
    let essence = value.unwrap_or_default().split(';').next().unwrap_or_default();
    essence.trim().eq_ignore_ascii_case(media_type)
}

/// At most `limit` bytes of the body: as many as come within `patience`.
pub async fn body_start(mut response: Response, limit: usize, patience: Duration) -> Excerpt {
    let mut body = Vec::new();
    let read_all = async {
        while body.len() <= limit {
            match response.chunk().await {
                Ok(Some(chunk)) => body.extend_from_slice(&chunk),
                end => return end.is_ok(),
            }
        }
        false
    };
    let whole = tokio::time::timeout(patience, read_all).await == Ok(true);
    body.truncate(limit);
    let text = String::from_utf8_lossy(&body).into_owned();
    Excerpt { text, cut_before: false, cut_after: !whole }
}

/// The whole body, if it is JSON of at most `mebibytes`.
pub async fn json_body(
    mut response: Response,
    mebibytes: usize,
    by: Deadline,
) -> Result<Value, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = by.bound(read_chunk(&mut response)).await?? {
        body.extend_from_slice(&chunk);
        if body.len() > mebibytes << 20 {
            let cause = format!("sent more than the limit of {mebibytes} MiB");
            return Err(Failure::new(FailureKind::OverLimit, cause));
        }
    }
    serde_json::from_slice(&body)
        .map_err(|_| Failure::broken("answered with something other than JSON"))
}

/// For a response with an error status, or of a type that is not `expected`.
pub async fn failure(response: Response, endpoint: &Endpoint, expected: &str) -> Failure {
    let status = response.status();
    let mut failure = if !status.is_success() {
        let cause = status_cause(status, endpoint.client.is_proxied());
        Failure::new(FailureKind::HttpStatus(status.as_u16()), cause)
    } else if has_type(&response, "text/html") {
        Failure::broken(format!(
            "answered with a web page, perhaps a login page, and not {expected}"
        ))
    } else {
        Failure::broken(format!("answered with something other than {expected}"))
    };
    failure.needs_auth = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
    let challenges = response.headers().get_all(WWW_AUTHENTICATE);
    let challenges: Vec<_> = challenges.iter().filter_map(|value| value.to_str().ok()).collect();
    failure.challenge = (!challenges.is_empty()).then(|| challenges.join(", ").into());
    failure.said = body_start(response, Excerpt::MAX_BYTES, ERROR_BODY_PATIENCE).await;
    failure
}

fn status_cause(status: StatusCode, proxied: bool) -> String {
    let meaning = match status.as_u16() {
        301..=303 | 307 | 308 => "redirected to another origin, where toolscore does not follow",
        401 => "asks for authorization",
        403 => "refused access",
        404 => "has nothing at this URL",
        407 => "is behind a proxy that asks for credentials",
        429 => "is limiting the rate of requests",
        502..=504 if proxied => "could not be reached through the proxy",
        500.. => "had a server error",
        _ => "refused the request",
    };
    format!("{meaning} (HTTP {})", status.as_u16())
}

async fn read_chunk(response: &mut Response) -> Result<Option<Bytes>, Failure> {
    response.chunk().await.map_err(|_| Failure::ended("broke off its answer"))
}

async fn next_chunk(response: &mut Response, inbox: &Inbox) -> Result<Option<Bytes>, Failure> {
    let chunk = read_chunk(response).await?;
    if let Some(chunk) = &chunk {
        inbox.admit(chunk).await?;
    }
    Ok(chunk)
}

pub async fn whole_body(mut response: Response, inbox: &Inbox) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = next_chunk(&mut response, inbox).await? {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

pub struct EventStream {
    response: Response,
    parser: EventParser,
    ready: VecDeque<ServerEvent>,
}

impl EventStream {
    pub async fn open(response: Response, endpoint: &Endpoint) -> Result<Self, Failure> {
        if !response.status().is_success() || !has_type(&response, EVENT_STREAM) {
            return Err(failure(response, endpoint, "an event stream").await);
        }
        Ok(Self { response, parser: EventParser::default(), ready: VecDeque::new() })
    }

    /// The end of the stream is a failure, since callers read only while they expect more.
    pub async fn next(&mut self, inbox: &Inbox) -> Result<ServerEvent, Failure> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(event);
            }
            // The inbox's own count starts again with each request, and a stream can outlast many.
            if self.parser.buffered() > MAX_BYTES {
                return Err(Limit::Bytes.into());
            }
            let chunk = next_chunk(&mut self.response, inbox).await?;
            let chunk = chunk.ok_or_else(|| Failure::ended("ended its event stream"))?;
            self.ready.extend(self.parser.push(&chunk));
        }
    }

    /// Hands messages to `inbox` for as long as `wanted` holds.
    pub async fn deliver_while(
        mut self,
        inbox: &Inbox,
        wanted: impl Fn() -> bool,
    ) -> Result<(), Failure> {
        while wanted() {
            let event = self.next(inbox).await?;
            if event.is_message() {
                inbox.deliver(event.data).await?;
            }
        }
        Ok(())
    }
}
