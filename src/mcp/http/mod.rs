//! The two HTTP transports, and the client that they and OAuth discovery share.

mod client;
mod events;
mod network;
pub(super) mod old_sse;
mod proxy;
mod response;
pub(super) mod streamable;
mod tls;

use base64::prelude::{BASE64_STANDARD, Engine};
use harnesses::model::offer::parameter_headers;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Response};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::Failure;
pub use client::HttpClient;
pub use network::Network;
pub use proxy::{address, is_loopback, is_proxied};
pub use response::{header, json_body};

pub const JSON: &str = "application/json";
pub const EVENT_STREAM: &str = "text/event-stream";
pub const SESSION_ID: &str = "mcp-session-id";
pub const PROTOCOL_VERSION: &str = "mcp-protocol-version";

/// No server accepts a request with more, and a `HeaderMap` has a limit of its own.
const MAX_PARAMETER_HEADERS: usize = 1000;

/// A server's URL with the user's headers, which go to no other origin.
#[derive(Clone)]
pub struct Endpoint {
    client: HttpClient,
    url: Url,
    headers: HeaderMap,
}

impl Endpoint {
    /// Of two headers with one name, the later is sent.
    pub fn new(
        url: &str,
        headers: &[(String, SecretString)],
        network: &Network,
    ) -> Result<Self, Failure> {
        let url = web_url(url).ok_or_else(client::bad_url)?;
        let headers = header_map(headers).ok_or_else(|| {
            Failure::unreachable("has a header that HTTP does not allow")
                .fix("Take control characters out of its headers, and spaces out of their names")
        })?;
        Ok(Self { client: HttpClient::new(&url, network)?, url, headers })
    }

    /// `headers` replace the user's headers of the same name. An error status is not a failure.
    pub async fn send(
        &self,
        method: Method,
        headers: HeaderMap,
        body: Option<String>,
    ) -> Result<Response, Failure> {
        let mut all = self.headers.clone();
        all.extend(headers);
        self.client.send(method, self.url.clone(), all, body).await
    }

    /// Sends a message as Streamable HTTP does.
    pub async fn post(&self, message: &Value, mut headers: HeaderMap) -> Result<Response, Failure> {
        let params = &message["params"];
        let name = params["name"].as_str().or(params["uri"].as_str()).map(header_safe);
        let usual = [
            ("accept", Some("application/json, text/event-stream")),
            ("content-type", Some(JSON)),
            // Parts of the body are repeated in headers, for gateways to route by.
            (PROTOCOL_VERSION, params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str()),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", name.as_deref()),
        ];
        let present = usual.into_iter().filter_map(|(header, value)| Some((header, value?)));
        headers.extend(protocol_headers(present));
        self.send(Method::POST, headers, Some(message.to_string())).await
    }

    /// The endpoint at a relative or absolute URL. `None` if that is on another origin.
    fn on_same_origin(&self, reference: &str) -> Option<Self> {
        let url = self.url.join(reference).ok().filter(|url| url.origin() == self.url.origin())?;
        Some(Self { url, ..self.clone() })
    }
}

/// `None` unless it is an http or https URL.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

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
fn header_safe(value: &str) -> String {
    let printable = value.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if printable && value.trim() == value && !value.starts_with("=?base64?") {
        return value.to_owned();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(value))
}
