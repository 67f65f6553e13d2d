//! Fetches metadata documents, judging every redirect as it would a new URL.

use harnesses::host::Env;
use harnesses::model::launch::Remote;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use reqwest::{Method, Response};
use serde_json::Value;
use url::Url;

use super::site::Site;
use super::web_url;
use crate::mcp::http::{JSON, header, header_map, json_body, protocol_headers};
use crate::mcp::{Deadline, Failure, FailureKind};

const MAX_MEBIBYTES: usize = 1;
const MAX_REDIRECTS: usize = 5;

/// Why there is no document. The texts are clauses in our own words, with the document as subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    Absent,
    Faulty(String),
    /// It may well exist.
    Unknown(String),
}

impl From<Failure> for Miss {
    fn from(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::TimedOut => Self::Unknown(failure.cause.into()),
            _ => Self::Faulty(failure.cause.into()),
        }
    }
}

pub struct Fetcher<'a> {
    pub server: Url,
    /// The user's, for a gateway in front of the server. They go to no other origin.
    headers: HeaderMap,
    env: &'a Env,
    by: Deadline,
}

impl<'a> Fetcher<'a> {
    /// Also gives the server's own site, from which every search starts.
    pub async fn open(remote: &Remote, env: &'a Env, by: Deadline) -> Result<(Self, Site), Miss> {
        let server = web_url(remote.url())?;
        let home = by.bound(Site::home(&server, env)).await??;
        let mut headers = header_map(&remote.headers).unwrap_or_default();
        // Metadata is for those who have no token yet.
        headers.remove(AUTHORIZATION);
        Ok((Self { server, headers, env, by }, home))
    }

    /// The first document at `places`, which share an origin that `from` named, and its site.
    pub async fn first(&self, from: &Site, places: Vec<Url>) -> Result<(Value, Site), Miss> {
        let place = places.first().ok_or(Miss::Absent)?;
        let site = self.by.bound(from.lead_to(place, self.env)).await??;
        let mut telling = Miss::Absent;
        for place in places {
            match self.document(site.clone(), place).await {
                Ok(found) => return Ok(found),
                Err(miss) if telling == Miss::Absent => telling = miss,
                Err(_) => {}
            }
        }
        Err(telling)
    }

    async fn document(&self, mut site: Site, mut url: Url) -> Result<(Value, Site), Miss> {
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get(&site, &url).await?;
            let location = header(&response, "location").and_then(|it| url.join(it).ok());
            let Some(next) = location.filter(|_| response.status().is_redirection()) else {
                return Ok((self.read(response).await?, site));
            };
            if url.scheme() == "https" && next.scheme() != "https" {
                return Err(Miss::Faulty("redirects away from TLS".into()));
            }
            url = web_url(next.as_str())?;
            site = self.by.bound(site.lead_to(&url, self.env)).await??;
        }
        Err(Miss::Faulty(format!("redirects more than {MAX_REDIRECTS} times")))
    }

    async fn get(&self, site: &Site, url: &Url) -> Result<Response, Failure> {
        let mut headers = protocol_headers([("accept", JSON)]);
        if url.origin() == self.server.origin() {
            headers.extend(self.headers.clone());
        }
        self.by.bound(site.client.send(Method::GET, url.clone(), headers, None)).await?
    }

    async fn read(&self, response: Response) -> Result<Value, Miss> {
        match response.status().as_u16() {
            200 => {}
            429 => return Err(Miss::Unknown("is rate limited (HTTP 429)".into())),
            400..500 => return Err(Miss::Absent),
            status => return Err(Miss::Faulty(format!("answered with HTTP {status}"))),
        }
        let document = json_body(response, MAX_MEBIBYTES, self.by).await?;
        if document.is_object() {
            Ok(document)
        } else {
            Err(Miss::Faulty("is no JSON object".into()))
        }
    }
}
