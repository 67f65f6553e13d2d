//! The items of `allowedMcpServers` and `deniedMcpServers`: which are valid, and what a URL
//! pattern matches.

use url::{Position, Url};

use super::profile::NAME;
use crate::document::{Code, Diagnostic, Node};
use crate::model::offer::mangle;
use crate::model::wildcard;
use crate::reading::Reading;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PolicyList {
    Allowed,
    Denied,
}

pub enum Rule<'n> {
    Name(&'n str),
    Command(&'n Node),
    Url(&'n str),
}

impl PolicyList {
    pub fn key(self) -> &'static str {
        match self {
            Self::Allowed => "allowedMcpServers",
            Self::Denied => "deniedMcpServers",
        }
    }

    /// `None` for an item that Claude Code skips.
    pub fn rule(self, item: &Node) -> Option<Rule<'_>> {
        match ["serverName", "serverCommand", "serverUrl"].map(|key| item.get(key)) {
            [Some(name), None, None] => {
                let plain = |name: &&str| self == Self::Denied || mangle(name, "_-") == *name;
                name.as_str().filter(plain).map(Rule::Name)
            }
            [None, Some(words), None] => {
                let count = words.as_list()?.len();
                (count > 0 && words.strings().count() == count).then_some(Rule::Command(words))
            }
            [None, None, Some(url)] => url.as_str().map(Rule::Url),
            _ => None,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Allowed => {
                "List objects with one key each: `serverCommand`, `serverUrl`, or a `serverName` \
                 of letters, digits, `-` and `_`"
            }
            Self::Denied => {
                "List objects with one key each: `serverName`, `serverCommand` or `serverUrl`"
            }
        }
    }
}

/// Reports the parts of the server allow and deny lists that count for nothing.
pub fn report_skipped_items(reading: &mut Reading, root: &Node) {
    for list in [PolicyList::Allowed, PolicyList::Denied] {
        let key = list.key();
        let Some(node) = root.get(key) else { continue };
        let skipped: Vec<&Node> = match node.as_list() {
            Some(items) => items.iter().filter(|item| list.rule(item).is_none()).collect(),
            None => vec![node],
        };
        for item in skipped {
            let message = format!("{NAME} skips this part of `{key}`, so it matches no server");
            let fix = list.advice();
            reading.report(Diagnostic::new(Code::IgnoredLaunchKey, &item.at, message, fix));
        }
    }
}

/// Scheme, host and path are matched apart, so that a `*` in the host cannot reach into the path.
/// A deny list matches `loosely`: neither a query nor a trailing slash gets a server past it.
pub fn url_matches(pattern: &str, url: &Url, loosely: bool) -> bool {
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
