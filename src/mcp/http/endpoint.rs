//! Sends requests to one server.

use reqwest::header::HeaderMap;
use reqwest::{Method, Response};
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::client::{self, HttpClient};
use super::headers::{JSON, PROTOCOL_VERSION, header_map, header_safe, protocol_headers};
use super::network::Network;
use super::proxy::web_url;
use crate::mcp::Failure;

/// A server's URL with the user's headers, which go to no other origin.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) client: HttpClient,
    pub(super) url: Url,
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
    pub(super) fn on_same_origin(&self, reference: &str) -> Option<Self> {
        let url = self.url.join(reference).ok().filter(|url| url.origin() == self.url.origin())?;
        Some(Self { url, ..self.clone() })
    }
}
