//! Names under `.invalid` stand for public servers. They only ever reach a site that is the proxy.

use serde_json::{Value, json};

use super::*;
use crate::support::{Machine, token};

fn auth_on(machine: &Machine, url: &str, flags: &[&str]) -> Value {
    machine.run(&[&["test", "--json", "--url", url], flags].concat()).json()["readiness"]["auth"]
        .take()
}

fn auth(server: &Site) -> Value {
    auth_on(&Machine::new(), &server.url("/mcp"), &[])
}

#[test]
fn a_whole_setup_passes_without_a_login_or_a_registration() {
    let issuer = authorization_server();
    let part = auth(&protected(&issuer.url("")));
    assert_eq!((&part["score"], with(&part, "passed").len()), (&json!(100), 6), "{part:#}");
    assert_check(&part, "tls", "shown-only", "loopback");
    assert_eq!(issuer.asked(), [format!("GET {ISSUER}")]);
}

#[test]
fn auth_alone_earns_no_readiness_grade() {
    let issuer = authorization_server();
    let server = protected(&issuer.url(""));
    let run = |format| Machine::new().run(&["test", "--url", &server.url("/mcp"), format]).exits(0);

    let readiness = run("--json").json()["readiness"].take();
    assert_eq!(readiness["auth"]["score"], 100);
    assert!(readiness["grade"].is_null() && readiness["score"].is_null(), "{readiness:#}");
    let text = run("--format=markdown").stdout;
    assert!(text.contains("not tested, since it needs authentication"), "{text}");
    assert!(text.contains("--header"), "{text}");
}

#[test]
fn an_issuer_that_lists_no_token_method_has_the_default_one() {
    let issuer = Site::new();
    let mut metadata = issuer_metadata(&issuer.url(""));
    metadata.as_object_mut().unwrap().remove("token_endpoint_auth_methods_supported");
    issuer.json(ISSUER, metadata);
    let checks = auth(&protected(&issuer.url("")));
    assert!(with(&checks, "passed").contains(&"token-endpoint-methods"));
}

#[test]
fn each_flaw_of_an_issuer_fails_its_own_check() {
    let flaws = [
        ("issuer", json!("https://other.invalid"), "authorization-server"),
        ("token_endpoint", json!(7), "authorization-server"),
        ("token_endpoint", json!("http://login.invalid/token"), "tls"),
        ("code_challenge_methods_supported", json!(["plain"]), "pkce"),
        ("registration_endpoint", Value::Null, "client-registration"),
        (
            "token_endpoint_auth_methods_supported",
            json!(["tls_client_auth"]),
            "token-endpoint-methods",
        ),
    ];
    let issuer = Site::new();
    for (key, value, id) in flaws {
        let mut metadata = issuer_metadata(&issuer.url(""));
        metadata[key] = value;
        issuer.json(ISSUER, metadata);
        assert_eq!(with(&auth(&protected(&issuer.url(""))), "failed"), [id]);
    }
}

#[test]
fn an_openid_provider_with_a_path_is_found_at_the_last_place() {
    let issuer = Site::new();
    let mut metadata = issuer_metadata(&issuer.url("/realm"));
    metadata["registration_endpoint"].take();
    metadata["client_id_metadata_document_supported"] = json!(true);
    issuer.json("/realm/.well-known/openid-configuration", metadata);
    assert_eq!(auth(&protected(&issuer.url("/realm")))["score"], 100);
    assert_eq!(issuer.asked().len(), 3);
}

#[test]
fn a_server_that_is_its_own_issuer_lacks_only_resource_metadata() {
    let server = authorization_server();
    server.answer("/mcp", 401, "www-authenticate: Bearer", "");
    let part = auth(&server);
    assert_eq!(with(&part, "failed"), ["resource-metadata"]);
    assert_eq!(part["score"], 81);
}

#[test]
fn bad_resource_metadata_gets_its_cause() {
    let server = protected("");
    let describing = |path| json!({"resource": server.url(path)}).to_string();
    let cases = [
        (200, "", describing("/mc"), "not this server's URL"),
        (200, "", describing("/"), "names no authorization server"),
        (200, "", "<html>".into(), "other than JSON"),
        (200, "", "[]".into(), "no JSON object"),
        (200, "", " ".repeat(2 << 20), "limit of 1 MiB"),
        (500, "", String::new(), "HTTP 500"),
        (302, "location: mcp", String::new(), "redirects more than 5 times"),
        (302, "location: ftp://127.0.0.1/", String::new(), "no valid http or https URL"),
    ];
    for (status, headers, body, cause) in cases {
        server.answer(RESOURCE, status, headers, &body);
        assert_check(&auth(&server), "resource-metadata", "failed", cause);
    }
}

#[test]
fn what_could_not_be_read_earns_no_score() {
    let issuer = Site::new();
    issuer.answer(ISSUER, 429, "", "");
    let part = auth(&protected(&issuer.url("")));
    assert_check(&part, "authorization-server", "not-run", "HTTP 429");
    assert!(part["score"].is_null());
}

#[test]
fn an_open_server_is_said_to_be_so() {
    let part = auth_on(&Machine::new(), "@REMOTE@/notes", &[]);
    assert_check(&part, "authentication", "shown-only", "without credentials");
    assert!(part["score"].is_null());
}

#[test]
fn the_users_headers_stay_on_the_servers_origin() {
    let (issuer, key) = (authorization_server(), token::opaque("key"));
    let server = protected("");
    server.redirect(RESOURCE, &issuer.url("/moved"));
    let metadata =
        json!({"resource": server.url("/mcp"), "authorization_servers": [issuer.url("")]});
    issuer.json("/moved", metadata);
    let headers =
        [format!("--header=X-Api-Key: {key}"), format!("--header=Authorization: Bearer {key}")];
    let part = auth_on(&Machine::new(), &server.url("/mcp"), &[&headers[0], &headers[1]]);
    assert_eq!(part["score"], 100);
    assert_eq!(server.header(RESOURCE, "x-api-key"), [Some(key)]);
    assert_eq!(server.header(RESOURCE, "authorization"), [None]);
    for name in ["x-api-key", "authorization"] {
        assert_eq!(server.header("/mcp", name)[0], None, "the challenge is a stranger's");
        assert_eq!(issuer.header("/moved", name), [None]);
        assert_eq!(issuer.header(ISSUER, name), [None]);
    }
}

#[test]
fn a_public_server_cannot_lead_to_a_private_address() {
    let (proxy, inside, machine) = (Site::new(), authorization_server(), Machine::new());
    machine.env("HTTP_PROXY", proxy.url(""));
    let (url, metadata) = ("http://notes.invalid/mcp", format!("http://notes.invalid{RESOURCE}"));
    let assert_refused = |id| {
        let part = auth_on(&machine, url, &[]);
        assert_check(&part, id, "failed", "private address");
        assert_check(&part, "tls", "failed", "plain HTTP");
    };
    for host in ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"] {
        let target = format!("http://{host}:{}", inside.port);
        proxy.answer(
            url,
            401,
            &format!("www-authenticate: Bearer resource_metadata=\"{target}\""),
            "",
        );
        assert_refused("resource-metadata");
        proxy.answer(url, 401, "www-authenticate: Bearer", "");
        proxy.redirect(&metadata, &target);
        assert_refused("resource-metadata");
        proxy.json(&metadata, json!({"resource": url, "authorization_servers": [target]}));
        assert_refused("authorization-server");
    }
    assert!(inside.asked().is_empty());
}
