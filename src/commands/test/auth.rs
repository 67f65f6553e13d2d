//! The Auth part of readiness: whether a client that has only the URL can obtain a token.

use std::time::Duration;

use harnesses::Host;
use harnesses::model::client::Client;
use harnesses::model::launch::{Remote, Target};
use url::Url;

use super::part::{Check, CheckOutcome, Part};
use crate::base::redact::{Mask, Safe, embedded, safe};
use crate::mcp::http::{Network, is_loopback};
use crate::mcp::oauth::{AuthorizationServer, Discovery, FetchError, web_url};
use crate::mcp::{Deadline, Failure, FailureKind, Job, Launcher};

const TLS: &str = "tls";
const CHALLENGE: &str = "challenge";
const RESOURCE: &str = "resource-metadata";
const SERVER: &str = "authorization-server";
const PKCE: &str = "pkce";
const REGISTRATION: &str = "client-registration";
const TOKEN_METHODS: &str = "token-endpoint-methods";

const NEEDED_ENDPOINTS: [&str; 2] = ["authorization_endpoint", "token_endpoint"];

/// `None` if the part is not assessed. It is assessed even if the server refuses to list its tools.
pub fn assess(
    launcher: &Launcher,
    host: &Host,
    remote: &Remote,
    timeout: Duration,
    mask: &Mask,
) -> Option<Part> {
    let url = &web_url(remote.url()).ok()?;
    let target = Target::Remote(Remote::new(url.as_str(), remote.protocol));
    let anonymous = launcher.connector(host, &Job { target, client: Client::PLAIN, timeout });
    let (tls, login) = match launcher.block_on(anonymous.list()) {
        Ok(_) => (tls(url, None, None, mask), vec![no_login(url)]),
        Err(refusal) if refusal.needs_auth() => {
            let deadline = Deadline::after(timeout);
            let found =
                &launcher.block_on(Discovery::run(remote, &refusal, &Network::own(host), deadline));
            (tls(url, None, Some(found), mask), login_checks(url, &refusal, found, mask))
        }
        Err(failure) => {
            let why = safe!("without credentials, the server {}", mask.line(&failure.cause));
            (tls(url, Some(&failure), None, mask), vec![Check::not_run(CHALLENGE, why)])
        }
    };
    // Without a failure, there is a score only if every login check ran. TLS alone earns none.
    let is_whole = login.iter().all(|check| check.outcome == CheckOutcome::Passed);
    let part = Part::new([tls.weighing(20)].into_iter().chain(login).collect());
    let has_score = is_whole || part.with(CheckOutcome::Failed).next().is_some();
    Some(Part { score: part.score.filter(|_| has_score), ..part })
}

fn login_checks(url: &Url, refusal: &Failure, found: &Discovery, mask: &Mask) -> Vec<Check> {
    let feature = |id, check: fn(&AuthorizationServer) -> Check| {
        let unread = |_| Check::not_run(id, "it needs the authorization server's metadata");
        found.authorization_server.as_ref().map_or_else(unread, check)
    };
    vec![
        challenge(refusal, found).weighing(15),
        resource(url, found, mask).weighing(15),
        authorization_server(found, mask).weighing(20),
        feature(PKCE, pkce).weighing(15),
        feature(REGISTRATION, registration).weighing(10),
        feature(TOKEN_METHODS, token_methods).weighing(5),
    ]
}

fn no_login(url: &Url) -> Check {
    let detail = match embedded::in_text(url.as_str()).is_empty() {
        true => "none: the server lists its tools without credentials",
        false => "none beyond the URL, which seems to hold a key",
    };
    Check::shown("authentication", detail)
}

fn tls(url: &Url, failure: Option<&Failure>, found: Option<&Discovery>, mask: &Mask) -> Check {
    let is_exposed = |url: &Url| url.scheme() != "https" && !is_loopback(url);
    if is_exposed(url) {
        return Check::failed(TLS, "the server is on plain HTTP", "serve it over HTTPS");
    }
    if found.is_some_and(|found| login_urls(found).iter().any(is_exposed)) {
        let detail = "the authorization server is, at least in part, on plain HTTP";
        return Check::failed(TLS, detail, "serve the issuer and all its endpoints over HTTPS");
    }
    match failure {
        _ if url.scheme() != "https" => Check::shown(TLS, "plain HTTP, which is fine on loopback"),
        Some(failure) if failure.kind == FailureKind::Tls => {
            let fix =
                "serve a current certificate for this host from an authority that clients trust";
            Check::failed(TLS, safe!("the server {}", mask.line(&failure.cause)), fix)
        }
        Some(Failure { kind: FailureKind::Unreachable | FailureKind::TimedOut, .. }) => {
            Check::not_run(TLS, "no answer came")
        }
        _ => Check::passed(TLS, "HTTPS, with a certificate that this machine trusts"),
    }
}

fn login_urls(found: &Discovery) -> Vec<Url> {
    let server = found.authorization_server.as_ref().ok();
    let keys = NEEDED_ENDPOINTS.into_iter().chain(["registration_endpoint"]);
    let issuer = found.issuer().and_then(|issuer| web_url(issuer).ok());
    keys.filter_map(|key| server?.endpoint(key)).chain(issuer).collect()
}

fn challenge(refusal: &Failure, found: &Discovery) -> Check {
    let fix = "answer 401 with `WWW-Authenticate: Bearer resource_metadata=\"URL\"`";
    let (passed, got) = match refusal.kind {
        FailureKind::HttpStatus(401) if found.challenge.bearer => {
            (true, "401 and a Bearer challenge")
        }
        FailureKind::HttpStatus(401) => (false, "401, but no Bearer challenge"),
        _ => (false, "403, on which clients start no login"),
    };
    Check::judged(CHALLENGE, passed, safe!("a request without a token got {}", got), fix)
}

fn resource(url: &Url, found: &Discovery, mask: &Mask) -> Check {
    match &found.resource {
        Err(error) => {
            let fix = "publish it at /.well-known/oauth-protected-resource (RFC 9728)";
            unread_document(RESOURCE, "the protected-resource metadata", error, fix, mask)
        }
        Ok(resource) if !resource.covers(url) => Check::failed(
            RESOURCE,
            "its `resource` is not this server's URL, so clients reject it",
            "set `resource` to the URL that clients connect to",
        ),
        Ok(resource) if resource.issuer().is_none() => Check::failed(
            RESOURCE,
            "it names no authorization server",
            "list the issuer in `authorization_servers`",
        ),
        Ok(_) => {
            Check::passed(RESOURCE, "it describes this server and names an authorization server")
        }
    }
}

fn authorization_server(found: &Discovery, mask: &Mask) -> Check {
    let server = match &found.authorization_server {
        Ok(server) => server,
        Err(error) => {
            let fix =
                "publish it at the issuer's /.well-known/oauth-authorization-server (RFC 8414)";
            return unread_document(
                SERVER,
                "the authorization server's metadata",
                error,
                fix,
                mask,
            );
        }
    };
    let shown = |issuer: &str| mask.url(issuer).cut(100);
    let Some((issuer, expected)) = server.issuer().zip(found.issuer()) else {
        return Check::failed(SERVER, "its metadata has no `issuer`", "add `issuer`");
    };
    if issuer != expected {
        let detail =
            safe!("its `issuer` is {}, but the server names {}", shown(issuer), shown(expected));
        return Check::failed(SERVER, detail, "make the two identical, down to a final slash");
    }
    if let Some(key) = NEEDED_ENDPOINTS.into_iter().find(|key| server.endpoint(key).is_none()) {
        let detail = safe!("its metadata has no valid `{}`", key);
        return Check::failed(SERVER, detail, safe!("add `{}`", key));
    }
    Check::passed(SERVER, safe!("{} publishes its endpoints", shown(issuer)))
}

fn unread_document(
    id: &'static str,
    what: &'static str,
    error: &FetchError,
    fix: &'static str,
    mask: &Mask,
) -> Check {
    match error {
        FetchError::Absent => Check::failed(id, safe!("{} was not found", what), fix),
        FetchError::Faulty(cause) => Check::failed(id, safe!("{} {}", what, mask.line(cause)), fix),
        FetchError::Unknown(cause) => Check::not_run(id, safe!("{} {}", what, mask.line(cause))),
    }
}

fn pkce(server: &AuthorizationServer) -> Check {
    const KEY: &str = "code_challenge_methods_supported";
    if server.lists(KEY, "S256") {
        return Check::passed(PKCE, "S256 is offered");
    }
    let fix = safe!("support PKCE, and list S256 in `{}`", KEY);
    Check::failed(PKCE, "S256 is not offered, so clients must refuse to log in", fix)
}

fn registration(server: &AuthorizationServer) -> Check {
    let ways = server.registrations();
    if ways.is_empty() {
        let fix = "support client ID metadata documents, or add a `registration_endpoint`";
        return Check::failed(REGISTRATION, "every client must be registered by hand", fix);
    }
    Check::passed(REGISTRATION, safe!("it offers {}", Safe::join(ways, " and ")))
}

fn token_methods(server: &AuthorizationServer) -> Check {
    const KEY: &str = "token_endpoint_auth_methods_supported";
    const COMMON: [&str; 4] =
        ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"];
    if !server.has(KEY) {
        return Check::passed(TOKEN_METHODS, "it lists none, which means client_secret_basic");
    }
    let offered = Safe::join(COMMON.into_iter().filter(|method| server.lists(KEY, method)), ", ");
    if offered.is_empty() {
        let fix = safe!("list them in `{}`, with `none` for clients that keep no secret", KEY);
        return Check::failed(TOKEN_METHODS, "no method that clients commonly use is listed", fix);
    }
    Check::passed(TOKEN_METHODS, safe!("it takes {}", offered))
}
