//! How `installed --remote` explains `needs-auth`.

use serde_json::{Value, json};

use super::*;
use crate::support::Machine;

/// The fix for each of the servers.
fn fixes<const N: usize>(sites: [&Site; N]) -> [Value; N] {
    let machine = Machine::new();
    let mut servers = json!({});
    for site in sites {
        servers[format!("s{}", site.port)] = json!({"type": "http", "url": site.url("/mcp")});
    }
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine.write_json("@HOME@/.claude.json", json!({"mcpServers": servers, "projects": projects}));
    let report = machine.run(&["installed", "--launch", "--remote", "--json"]).exits(0).json();
    sites.map(|site| {
        let mut servers = report["servers"].as_array().unwrap().iter();
        let server = servers.find(|it| it["name"] == format!("s{}", site.port)).unwrap();
        assert_eq!(server["status"], "needs-auth");
        server["configured_in"][0]["fix"].clone()
    })
}

fn refusing(status: u16) -> Site {
    let site = Site::new();
    site.answer("/mcp", status, "", "");
    site
}

#[test]
fn a_user_is_told_who_to_log_in_with_or_to_bring_a_key() {
    let (open, closed) = (authorization_server(), Site::new());
    closed.json(ISSUER, json!({"issuer": closed.url("")}));
    let found = fixes([&protected(&open.url("")), &protected(&closed.url("")), &refusing(401)]);
    let [oauth, by_hand, key] = found.each_ref().map(|fix| fix.as_str().unwrap());
    assert!(
        oauth.starts_with(&format!("Log in with {} from the harness.", open.url(""))),
        "{oauth}"
    );
    assert!(by_hand.contains("a client id registered there by hand"), "{by_hand}");
    assert!(key.contains("wants a static key"), "{key}");
}

#[test]
fn a_failed_discovery_claims_nothing_and_costs_no_other_server() {
    let (slow, broken) = (refusing(401), refusing(401));
    slow.hang(RESOURCE);
    broken.answer(RESOURCE, 500, "", "");
    let found = fixes([&slow, &broken, &refusing(403), &refusing(401)]);
    assert_eq!(found.map(|fix| fix.is_null()), [true, true, true, false]);
}
