//! The `serverUrl` patterns of the allow and deny lists.

use url::{Position, Url};

use crate::model::wildcard;

/// Scheme, host and path are matched apart, so that a `*` in the host cannot reach into the path.
/// A deny list matches `loosely`: neither a query nor a trailing slash gets a server past it.
pub fn matches(pattern: &str, url: &Url, loosely: bool) -> bool {
    let Some((scheme, rest)) = pattern.split_once("://") else { return pattern == "*" };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let path_matches = path.is_empty()
        || wildcard::matches(path, &url[Position::BeforePath..Position::AfterQuery])
        || loosely
            && wildcard::matches(path.trim_end_matches('/'), url.path().trim_end_matches('/'));
    wildcard::matches(&scheme.to_lowercase(), url.scheme())
        && authority_matches(&authority.to_lowercase(), url)
        && path_matches
}

/// The scheme's usual port may be left out.
fn authority_matches(pattern: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let port = url.port_or_known_default().unwrap_or_default();
    wildcard::matches(pattern, &format!("{host}:{port}"))
        || url.port().is_none() && wildcard::matches(pattern, host)
}
