//! What Pi demands of a server's definition.

use url::Url;

use super::profile::USER_FILE;
use crate::document::{Diagnostic, Node};
use crate::reading::javascript;
use crate::reading::shape::{self, Shape, TEXT_MAP, TEXTS, map, object, record};

/// The keys with which a project may change one of the user's servers.
pub const OVERRIDE_KEYS: [&str; 3] = ["enabled", "exposure", "toolExposure"];

const EXPOSURE: Shape =
    Shape::Words(&["codemode", "deferred", "direct", "hidden", "codemode-deferred"]);

const COMMON: Shape = object(&[
    ("type", Shape::Words(&["stdio", "http", "streamable-http"])),
    ("enabled", Shape::Flag),
    ("description", Shape::Text),
    ("protocol", Shape::Words(&["auto", "2026-07-28"])),
    ("timeout", Shape::Narrowed(&Shape::Number, is_positive, "a number of seconds above 0")),
    ("exposure", EXPOSURE),
    ("toolExposure", map(&EXPOSURE)),
]);

const LOCAL: Shape = record(
    &[("command", Shape::Text)],
    &[("args", TEXTS), ("env", TEXT_MAP), ("cwd", Shape::Text)],
);

const REMOTE: Shape = record(
    &[("url", Shape::Text)],
    &[("headers", TEXT_MAP), ("oauth", OAUTH), ("auth", record(&[("provider", FILLED)], &[]))],
);

const OAUTH: Shape = object(&[
    ("clientId", Shape::Text),
    ("clientSecret", Shape::Text),
    ("clientName", FILLED),
    ("clientRegistration", Shape::Words(&["auto", "dcr", "cimd"])),
    ("scope", Shape::Text),
    ("callbackPort", Shape::Narrowed(&Shape::Number, is_port, "a port from 1 to 65535")),
    (
        "callbackUrl",
        Shape::Narrowed(&Shape::Text, is_callback, "an `http://localhost` URL without a query"),
    ),
    ("authServerMetadataUrl", Shape::Narrowed(&Shape::Text, is_protected, "an `https://` URL")),
]);

const FILLED: Shape = Shape::Narrowed(&Shape::Text, is_filled, "a string that is not empty");

/// Whether a project's entry changes one of the user's servers instead of defining one.
pub fn is_override(definition: &Node) -> bool {
    definition.as_table().is_some()
        && ["command", "url", "type"].iter().all(|key| definition.get(key).is_none())
}

/// Pi connects by `url` whenever that key is there, even if `type` is `stdio`.
pub fn is_remote(definition: &Node) -> bool {
    definition.get("url").is_some()
}

/// The keys that Pi reads of this definition. `command` is always among them.
pub fn keys_read(definition: &Node) -> Vec<&'static str> {
    let own = if is_remote(definition) { REMOTE.keys() } else { LOCAL.keys() };
    [own, COMMON.keys(), vec!["command", "url"]].concat()
}

/// The first reason for which Pi skips the definition.
pub fn fault(name: &str, definition: &Node) -> Option<Diagnostic> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        let fix = "Use only letters, digits, `_` and `-` in the name";
        return Some(Diagnostic::malformed(&definition.at, "a name that it does not allow", fix));
    }
    if let Some(kind) = definition.get("type").filter(|kind| kind.as_str() == Some("sse")) {
        let fix = "Use the server's Streamable HTTP URL, and remove `type`";
        return Some(Diagnostic::malformed(&kind.at, "the SSE transport, which it lacks", fix));
    }
    COMMON.fault(&[name], definition).or_else(|| match definition.text("type") {
        None if is_override(definition) => {
            Some(Diagnostic::lacking("`command` or `url`", definition))
        }
        None if definition.text("url").is_none() && definition.get("command").is_some() => {
            LOCAL.fault(&[name], definition)
        }
        Some("stdio") => LOCAL.fault(&[name], definition),
        _ => REMOTE.fault(&[name], definition).or_else(|| remote_fault(definition)),
    })
}

/// A project must not choose where the credential of one of the user's providers is sent.
pub fn project_fault(definition: &Node) -> Option<Diagnostic> {
    let auth = javascript::truthy(definition, "auth").filter(|_| is_remote(definition))?;
    let fix = format!("Remove `auth`, or move the server to {USER_FILE}");
    Some(Diagnostic::malformed(&auth.at, "`auth` in a project's file", fix))
}

pub fn override_fault(name: &str, definition: &Node) -> Option<Diagnostic> {
    let Some((key, node)) = definition.members().find(|(key, _)| !OVERRIDE_KEYS.contains(key))
    else {
        return COMMON.fault(&[name], definition);
    };
    let cause = format!("`{key}` in an entry without `command` or `url`");
    let fix = "Define the whole server, or keep only `enabled`, `exposure` and `toolExposure`";
    Some(Diagnostic::malformed(&node.at, cause, fix))
}

pub fn url_fault(url: &Node) -> Option<Diagnostic> {
    let is_web = parsed(url).is_some_and(|url| ["http", "https"].contains(&url.scheme()));
    let fix = "Write the whole `https://` URL, since Pi replaces no variable there";
    (!is_web).then(|| Diagnostic::partial_url("url", url).fix(fix))
}

fn remote_fault(definition: &Node) -> Option<Diagnostic> {
    let url = definition.get("url")?;
    let unprotected = || {
        let auth = definition.get("auth").filter(|_| !is_protected(url))?;
        Some(Diagnostic::malformed(&auth.at, "`auth` over plain HTTP", "Use an `https://` URL"))
    };
    url_fault(url).or_else(|| oauth_conflict(definition.get("oauth")?)).or_else(unprotected)
}

fn oauth_conflict(oauth: &Node) -> Option<Diagnostic> {
    let callback = oauth.get("callbackUrl").and_then(parsed);
    let ports = callback.as_ref().and_then(Url::port).zip(oauth.get("callbackPort"));
    if let Some((_, port)) =
        ports.filter(|(in_url, port)| port.as_number() != Some((*in_url).into()))
    {
        let cause = "a `callbackPort` that differs from the port in `callbackUrl`";
        return Some(Diagnostic::malformed(&port.at, cause, "Remove `callbackPort`"));
    }
    let registration =
        oauth.get("clientRegistration").filter(|node| node.as_str() == Some("cimd"))?;
    let is_unusual = |url: &Url| url.path() != "/callback" || url.host_str() == Some("[::1]");
    let named = ["clientId", "clientName"].into_iter().find(|key| oauth.get(key).is_some());
    let key = named.or(callback.filter(is_unusual).map(|_| "callbackUrl"))?;
    let cause = format!("`cimd` together with this `{key}`");
    Some(Diagnostic::malformed(&registration.at, cause, "Remove `clientRegistration`"))
}

fn parsed(node: &Node) -> Option<Url> {
    Url::parse(node.as_str()?).ok()
}

fn is_plain_loopback(url: &Url) -> bool {
    url.scheme() == "http" && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

fn is_protected(node: &Node) -> bool {
    parsed(node).is_some_and(|url| url.scheme() == "https" || is_plain_loopback(&url))
}

fn is_callback(node: &Node) -> bool {
    parsed(node).is_some_and(|url| {
        is_plain_loopback(&url) && url.query().into_iter().chain(url.fragment()).all(str::is_empty)
    })
}

fn is_port(node: &Node) -> bool {
    shape::is_whole(node, 1.0..=65535.0)
}

fn is_positive(node: &Node) -> bool {
    node.as_number().is_some_and(|number| number > 0.0)
}

fn is_filled(node: &Node) -> bool {
    node.as_str().is_some_and(|text| !text.trim().is_empty())
}
