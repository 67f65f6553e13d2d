//! Fetches metadata documents. The address of every redirect is checked like that of a new URL.

use harnesses::model::launch::Remote;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use reqwest::{Method, Response};
use serde_json::Value;
use url::Url;

use super::origin::{FetchError, PinnedOrigin, web_url};
use crate::mcp::http::{JSON, Network, header, header_map, json_body, protocol_headers};
use crate::mcp::{Deadline, Failure};

const MAX_MEBIBYTES: usize = 1;
const MAX_REDIRECTS: usize = 5;

pub struct Document {
    pub json: Value,
    /// The origin that served it, after any redirects.
    pub origin: PinnedOrigin,
}

pub struct Fetcher<'a> {
    pub server: Url,
    /// The server's own origin, from which every search starts.
    pub start: PinnedOrigin,
    /// The user's headers, which a gateway in front of the server may need. They go to no other
    /// origin.
    headers: HeaderMap,
    network: &'a Network,
    deadline: Deadline,
}

impl<'a> Fetcher<'a> {
    pub async fn open(
        remote: &Remote,
        network: &'a Network,
        deadline: Deadline,
    ) -> Result<Self, FetchError> {
        let server = web_url(remote.url())?;
        let start = deadline.bound(PinnedOrigin::of_server(&server, network)).await??;
        let mut headers = header_map(&remote.headers).unwrap_or_default();
        // Metadata must be readable without a token, so none is sent.
        headers.remove(AUTHORIZATION);
        Ok(Self { server, start, headers, network, deadline })
    }

    /// The first document found at `urls`, and the origin that served it. The URLs share one
    /// origin, which `from` referred to.
    pub async fn first(&self, from: &PinnedOrigin, urls: Vec<Url>) -> Result<Document, FetchError> {
        let url = urls.first().ok_or(FetchError::Absent)?;
        let origin = self.deadline.bound(from.follow(url, self.network)).await??;
        let mut first_error = FetchError::Absent;
        for url in urls {
            match self.fetch(origin.clone(), url).await {
                Ok(found) => return Ok(found),
                Err(error) if first_error == FetchError::Absent => first_error = error,
                Err(_) => {}
            }
        }
        Err(first_error)
    }

    async fn fetch(&self, mut origin: PinnedOrigin, mut url: Url) -> Result<Document, FetchError> {
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get(&origin, &url).await?;
            let location = header(&response, "location").and_then(|target| url.join(target).ok());
            let Some(next) = location.filter(|_| response.status().is_redirection()) else {
                return Ok(Document { json: self.read(response).await?, origin });
            };
            if url.scheme() == "https" && next.scheme() != "https" {
                return Err(FetchError::Faulty("redirects away from TLS".into()));
            }
            url = web_url(next.as_str())?;
            origin = self.deadline.bound(origin.follow(&url, self.network)).await??;
        }
        Err(FetchError::Faulty(format!("redirects more than {MAX_REDIRECTS} times")))
    }

    async fn get(&self, origin: &PinnedOrigin, url: &Url) -> Result<Response, Failure> {
        let mut headers = protocol_headers([("accept", JSON)]);
        if url.origin() == self.server.origin() {
            headers.extend(self.headers.clone());
        }
        self.deadline.bound(origin.client.send(Method::GET, url.clone(), headers, None)).await?
    }

    async fn read(&self, response: Response) -> Result<Value, FetchError> {
        match response.status().as_u16() {
            200 => {}
            429 => return Err(FetchError::Unknown("is rate limited (HTTP 429)".into())),
            400..500 => return Err(FetchError::Absent),
            status => return Err(FetchError::Faulty(format!("answered with HTTP {status}"))),
        }
        let document = json_body(response, MAX_MEBIBYTES, self.deadline).await?;
        let not_an_object = || FetchError::Faulty("is no JSON object".into());
        Some(document).filter(Value::is_object).ok_or_else(not_an_object)
    }
}
