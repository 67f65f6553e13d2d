//! The two metadata documents: where they are kept, and what they say.

use serde_json::Value;
use url::Url;

/// Protected-resource metadata (RFC 9728).
pub struct Resource(pub(super) Value);

/// Authorization-server metadata (RFC 8414), or an OpenID provider's.
pub struct AuthorizationServer(pub(super) Value);

impl Resource {
    pub fn issuer(&self) -> Option<&str> {
        issuer_in(&self.0)
    }

    /// Whether `resource` is the server's URL or one above it, as clients require.
    pub fn covers(&self, server: &Url) -> bool {
        let resource = self.0["resource"].as_str().and_then(|it| Url::parse(it).ok());
        resource.is_some_and(|resource| {
            let below = server.path().strip_prefix(resource.path().trim_end_matches('/'));
            resource.origin() == server.origin()
                && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }
}

impl AuthorizationServer {
    pub fn issuer(&self) -> Option<&str> {
        self.0["issuer"].as_str()
    }

    pub fn endpoint(&self, key: &str) -> Option<Url> {
        super::origin::web_url(self.0[key].as_str()?).ok()
    }

    pub fn has(&self, key: &str) -> bool {
        !self.0[key].is_null()
    }

    pub fn lists(&self, key: &str, word: &str) -> bool {
        self.0[key].as_array().is_some_and(|items| items.iter().any(|item| item == word))
    }

    /// The ways in which a new client can get a client id.
    pub fn registrations(&self) -> Vec<&'static str> {
        let by_document = self.0["client_id_metadata_document_supported"] == true;
        let ways = [
            by_document.then_some("client ID metadata documents"),
            self.endpoint("registration_endpoint").map(|_| "dynamic client registration"),
        ];
        ways.into_iter().flatten().collect()
    }
}

/// The first authorization server in protected-resource metadata, which is the one that clients
/// take.
pub fn issuer_in(resource: &Value) -> Option<&str> {
    resource["authorization_servers"][0].as_str()
}

pub fn resource_urls(server: &Url) -> Vec<Url> {
    const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";
    let path = server.path();
    let trimmed = path.trim_end_matches('/');
    let whole = if trimmed.is_empty() { "" } else { path };
    at_paths(server, [whole, trimmed, ""].map(|path| format!("{WELL_KNOWN}{path}")))
}

/// The URLs of an issuer's metadata, in the order that the protocol prescribes.
pub fn issuer_urls(issuer: &Url) -> Vec<Url> {
    let path = issuer.path().trim_end_matches('/');
    let paths = [
        format!("/.well-known/oauth-authorization-server{path}"),
        format!("/.well-known/openid-configuration{path}"),
        format!("{path}/.well-known/openid-configuration"),
    ];
    at_paths(issuer, paths)
}

fn at_paths(base: &Url, paths: [String; 3]) -> Vec<Url> {
    let at = |path: String| {
        let mut url = base.clone();
        url.set_path(&path);
        url.set_query(None);
        url
    };
    let mut urls = Vec::from(paths.map(at));
    urls.dedup();
    urls
}
