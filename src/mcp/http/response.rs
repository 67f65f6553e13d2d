//! Reads responses within the limits, and says what is wrong with those that are of no use.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use serde_json::Value;
use tokio::time::timeout;

use super::Endpoint;
use crate::base::redact::Excerpt;
use crate::mcp::dispatcher::Dispatcher;
use crate::mcp::failure::CHECK_ENDPOINT;
use crate::mcp::limits::MAX_MEMORY;
use crate::mcp::{Deadline, Failure, FailureKind, message};

/// The status already explains the failure, so an error's body gets only this long to arrive.
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(1);

pub fn header<'r>(response: &'r Response, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

pub fn has_type(response: &Response, media_type: &str) -> bool {
    let value = header(response, "content-type");
    let essence = value.unwrap_or_default().split(';').next().unwrap_or_default();
    essence.trim().eq_ignore_ascii_case(media_type)
}

/// Adds the body to `body` until that is over `limit`, and tells whether all of it fitted.
async fn read_up_to(limit: usize, mut from: Response, body: &mut Vec<u8>) -> Result<bool, Failure> {
    while body.len() <= limit
        && let Some(chunk) = next_chunk(&mut from).await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body.len() <= limit)
}

/// The whole body, if it is JSON of at most `mebibytes`.
pub async fn json_body(
    from: Response,
    mebibytes: usize,
    deadline: Deadline,
) -> Result<Value, Failure> {
    let mut body = Vec::new();
    if !deadline.bound(read_up_to(mebibytes << 20, from, &mut body)).await?? {
        let cause = format!("sent more than the limit of {mebibytes} MiB");
        return Err(Failure::new(FailureKind::OverLimit, cause));
    }
    message::memory_needed(&body, MAX_MEMORY)?;
    serde_json::from_slice(&body)
        .map_err(|_| Failure::broken("answered with something other than JSON"))
}

async fn body_start(response: Response) -> Excerpt {
    let mut body = Vec::new();
    let read = timeout(ERROR_BODY_TIMEOUT, read_up_to(Excerpt::MAX_BYTES, response, &mut body));
    let is_whole = matches!(read.await, Ok(Ok(true)));
    Excerpt { cut_after: !is_whole, ..Excerpt::start_of(&body) }
}

/// Checks the response to a message that needs no reply.
pub async fn acknowledgement(response: Response, endpoint: &Endpoint) -> Result<(), Failure> {
    if response.status().is_success() {
        return Ok(());
    }
    Err(failure(response, endpoint, "an acknowledgement").await)
}

/// Explains a response that has an error status, or whose content type is not `expected`.
pub async fn failure(response: Response, endpoint: &Endpoint, expected: &str) -> Failure {
    let status = response.status();
    let mut failure = if !status.is_success() {
        let cause = status_cause(status, endpoint.client.is_proxied());
        Failure::new(FailureKind::HttpStatus(status.as_u16()), cause)
    } else if has_type(&response, "text/html") {
        let cause = format!("answered with a web page, perhaps a login page, and not {expected}");
        Failure::broken(cause).fix(CHECK_ENDPOINT)
    } else {
        Failure::broken(format!("answered with something other than {expected}"))
            .fix(CHECK_ENDPOINT)
    };
    let challenges = response.headers().get_all(WWW_AUTHENTICATE);
    let challenges: Vec<_> = challenges.iter().filter_map(|value| value.to_str().ok()).collect();
    failure.challenge = (!challenges.is_empty()).then(|| challenges.join(", ").into());
    failure.said = body_start(response).await;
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

pub async fn next_chunk(response: &mut Response) -> Result<Option<Bytes>, Failure> {
    response.chunk().await.map_err(|_| Failure::ended("broke off its answer"))
}

pub async fn whole_body(
    mut response: Response,
    dispatcher: &Dispatcher,
) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = next_chunk(&mut response).await? {
        dispatcher.count_bytes(&chunk).await?;
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
