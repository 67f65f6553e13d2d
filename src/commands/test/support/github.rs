//! Reads one repository through GitHub's REST API.

use std::cell::OnceCell;
use std::time::Duration;

use harnesses::Host;
use jiff::Timestamp;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;
use url::Url;

use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::mcp::http::{HttpClient, Network, header, header_map, is_loopback, json_body};
use crate::mcp::oauth::web_url;
use crate::mcp::{Deadline, Failure};

const PUBLIC_API: &str = "https://api.github.com";
const MAX_MEBIBYTES: usize = 16;
/// Without a token, GitHub allows 60 requests an hour.
const MAX_PAGES: usize = 3;

/// The error is a clause in our own words.
pub type Fetched<T> = std::result::Result<T, String>;

pub struct GitHub {
    repository: Url,
    headers: HeaderMap,
    network: Network,
    deadline: Deadline,
    /// Set when the rate limit is hit, after which GitHub asks that nothing more be sent.
    rate_limit: OnceCell<String>,
}

pub struct List {
    pub items: Vec<Value>,
    /// Why the list may be incomplete.
    pub cut_short: Option<String>,
}

impl GitHub {
    /// Teaches `mask` the token. `timeout` is for all requests together.
    pub fn new(repo: &str, host: &Host, timeout: Duration, mask: &mut Mask) -> Result<Self> {
        let set = |name: &str| host.env.get(name).map(str::trim).filter(|value| !value.is_empty());
        let token = set("GITHUB_TOKEN").or(set("GH_TOKEN"));
        mask.learn(token.unwrap_or_default());
        if !repo.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name)) {
            return Err(Error::new("--repo is not OWNER/NAME", "Write it as --repo example/notes"));
        }
        let api = web_url(set("GITHUB_API_URL").unwrap_or(PUBLIC_API)).ok();
        let mut repository =
            api.filter(|api| api.scheme() == "https" || is_loopback(api)).ok_or_else(|| {
                let advice =
                    "Set it to an address such as https://github.example.com/api/v3, or unset it";
                Error::new("GITHUB_API_URL is not an https URL", advice)
            })?;
        let path = format!("{}/repos/{repo}", repository.path().trim_end_matches('/'));
        repository.set_path(&path);
        let (headers, deadline) = (headers(token)?, Deadline::after(timeout));
        Ok(Self {
            repository,
            headers,
            network: Network::own(host),
            deadline,
            rate_limit: OnceCell::new(),
        })
    }

    fn has_token(&self) -> bool {
        self.headers.contains_key(AUTHORIZATION)
    }

    pub async fn repository(&self) -> Fetched<Value> {
        let response = self.get(self.repository.clone()).await?;
        let response = response.ok_or("GitHub has no such repository, or it is private")?;
        json_body(response, MAX_MEBIBYTES, self.deadline).await.map_err(describe)
    }

    pub async fn has(&self, part: &str) -> Fetched<bool> {
        Ok(self.get(self.below(part)).await?.is_some())
    }

    pub async fn list(&self, part: &str, per_page: usize) -> List {
        let mut url = self.below(part);
        url.set_query(Some(&format!("per_page={per_page}")));
        let mut items = Vec::new();
        let cut_short = self.read_pages(url, &mut items).await.err();
        List { items, cut_short }
    }

    async fn read_pages(&self, mut url: Url, items: &mut Vec<Value>) -> Fetched<()> {
        for _ in 0..MAX_PAGES {
            let response = self.get(url).await?.ok_or("GitHub has no such list")?;
            if response.status() == StatusCode::NO_CONTENT {
                return Ok(());
            }
            let next = header(&response, "link").and_then(next_page).map(web_url);
            match json_body(response, MAX_MEBIBYTES, self.deadline).await.map_err(describe)? {
                Value::Array(page) => items.extend(page),
                _ => return Err("GitHub answered with something other than a list".into()),
            }
            let Some(next) = next else { return Ok(()) };
            // The token is sent with every request, so the next page must be on the same origin.
            let next = next.ok().filter(|next| next.origin() == self.repository.origin());
            url = next.ok_or("GitHub's next page is at another origin")?;
        }
        Err(format!("only {MAX_PAGES} pages were read"))
    }

    fn below(&self, part: &str) -> Url {
        let mut url = self.repository.clone();
        url.set_path(&format!("{}/{part}", self.repository.path()));
        url
    }

    /// `None` for a 404.
    async fn get(&self, url: Url) -> Fetched<Option<Response>> {
        if let Some(limit) = self.rate_limit.get() {
            return Err(limit.clone());
        }
        let client = HttpClient::new(&url, &self.network).map_err(describe)?;
        let request = client.send(Method::GET, url, self.headers.clone(), None);
        let response = self.deadline.bound(request).await.flatten().map_err(describe)?;
        let is_limited = header(&response, "x-ratelimit-remaining") == Some("0")
            || header(&response, "retry-after").is_some();
        match response.status().as_u16() {
            200..300 => Ok(Some(response)),
            404 => Ok(None),
            401 if self.has_token() => Err("GitHub refused the token (HTTP 401)".into()),
            status if status == 429 || status == 403 && is_limited => {
                Err(self.rate_limit.get_or_init(|| self.explain_limit(&response)).clone())
            }
            status => Err(format!("GitHub answered with HTTP {status}")),
        }
    }

    fn explain_limit(&self, response: &Response) -> String {
        let number = |name: &str| header(response, name)?.parse::<i64>().ok();
        let reset = number("x-ratelimit-reset").and_then(|at| Timestamp::from_second(at).ok());
        let until = match (number("retry-after"), reset) {
            (Some(seconds), _) => format!(" for {seconds} s"),
            (None, Some(reset)) => format!(" until {reset}"),
            (None, None) => String::new(),
        };
        let advice = if self.has_token() { "" } else { "; set GITHUB_TOKEN to raise it" };
        format!("GitHub's rate limit is used up{until}{advice}")
    }
}

fn headers(token: Option<&str>) -> Result<HeaderMap> {
    let mut pairs = vec![
        ("accept".into(), "application/vnd.github+json".into()),
        ("x-github-api-version".into(), "2022-11-28".into()),
    ];
    pairs.extend(token.map(|token| ("authorization".into(), format!("Bearer {token}").into())));
    let advice = "Correct GITHUB_TOKEN or GH_TOKEN, or unset it";
    header_map(&pairs).ok_or_else(|| Error::new("the GitHub token has a control character", advice))
}

fn describe(failure: Failure) -> String {
    format!("GitHub {failure}")
}

fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
}

fn next_page(links: &str) -> Option<&str> {
    let mut links = links.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.contains(r#"rel="next""#)).map(|(url, _)| url)
}
