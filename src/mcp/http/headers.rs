//! The headers of a request: the user's, and those that the protocol asks for.

use base64::prelude::{BASE64_STANDARD, Engine};
use harnesses::model::offer::parameter_headers;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

pub const JSON: &str = "application/json";
pub const EVENT_STREAM: &str = "text/event-stream";
pub const SESSION_ID: &str = "mcp-session-id";
pub const PROTOCOL_VERSION: &str = "mcp-protocol-version";

/// No server accepts a request with more, and a `HeaderMap` has a limit of its own.
const MAX_PARAMETER_HEADERS: usize = 1000;

pub fn header_map(headers: &[(String, SecretString)]) -> Option<HeaderMap> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let mut value = HeaderValue::from_str(value.expose_secret().trim()).ok()?;
        value.set_sensitive(true);
        map.try_insert(HeaderName::try_from(name).ok()?, value).ok()?;
    }
    Some(map)
}

/// Builds the protocol's own headers. A header whose value HTTP does not allow is left out.
pub fn protocol_headers<'a>(pairs: impl IntoIterator<Item = (&'static str, &'a str)>) -> HeaderMap {
    let header =
        |(name, value)| Some((HeaderName::from_static(name), HeaderValue::from_str(value).ok()?));
    pairs.into_iter().filter_map(header).collect()
}

/// The headers that repeat the arguments of a call, as its tool's `x-mcp-header` annotations ask.
pub fn parameter_headers(input_schema: &Value, arguments: &Value) -> HeaderMap {
    let header = |(name, value): (String, String)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::from_str(&header_safe(&value)).ok()?))
    };
    parameter_headers::for_call(input_schema, arguments)
        .into_iter()
        .filter_map(header)
        .take(MAX_PARAMETER_HEADERS)
        .collect()
}

/// The protocol's encoding for a value that a header cannot carry as it is.
pub(super) fn header_safe(value: &str) -> String {
    let printable = value.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if printable && value.trim() == value && !value.starts_with("=?base64?") {
        return value.to_owned();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(value))
}
