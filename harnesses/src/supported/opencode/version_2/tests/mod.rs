//! What no recording shows of OpenCode 2: diagnostics, the guard's inputs, edits and its state.

mod edits;
mod problems;

use std::sync::Arc;
use std::time::Duration;

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::OpenCode2;
use crate::host::Disk;
use crate::model::offer::{Catalogue, Connected, Fate, Offer};
use crate::release::Release;
use crate::supported::opencode::OpenCode;
use crate::testing::{host, id_of, listing, loaded, tool};
use crate::{Harness, Host};

const USER: &str = "/home/dev/.config/opencode/opencode.json";
const PROJECT: &str = "/srv/project/opencode.json";
const MANAGED: &str = "/etc/opencode/opencode.json";
const HARNESS: &dyn Harness = &OpenCode2;

fn local() -> Value {
    json!({"type": "local", "command": ["notes-mcp"]})
}

fn native(entry: Value) -> Value {
    json!({"mcp": {"servers": {"a": entry}}})
}

fn with(mut table: Value, key: &str, value: Value) -> Value {
    table[key] = value;
    table
}

fn rule(action: &str, resource: &str, effect: &str) -> Value {
    json!({"action": action, "resource": resource, "effect": effect})
}

/// What the model gets from the server `a`, which the files define.
fn offer_of(files: &[(&str, Value)], catalogue: &Catalogue) -> Offer {
    let (setup, session) = HARNESS.setup(&host(files));
    session.offer(&[Connected { entry: Some(id_of(&setup, "a")), name: "a", catalogue }])
}

#[test]
fn the_latest_session_of_either_version_picks_the_reader() {
    for (older, newer, expected) in [(1, 2, "2.2.5"), (2, 1, "1.19.5")] {
        let home = tempfile::tempdir().unwrap();
        let data = home.path().join(".local/share/opencode");
        std::fs::create_dir_all(&data).unwrap();
        let rows = format!(
            "CREATE TABLE session (version TEXT, time_created INTEGER);
             CREATE TABLE session_v2 (version TEXT, time_created INTEGER);
             INSERT INTO session VALUES ('1.19.5', {older});
             INSERT INTO session_v2 VALUES ('2.0.0', 0), ('2.2.5', {newer})"
        );
        rusqlite::Connection::open(data.join("opencode.db")).unwrap().execute_batch(&rows).unwrap();
        let mut host = Host::new(Arc::new(Disk::default()), home.path().into(), home.path().into());
        host.system_root = Some(home.path().into());

        let release = Release::find(&OpenCode, &host);

        assert_eq!(release.version.unwrap().to_string(), expected);
        assert_eq!(
            release.harness.profile().evidence,
            crate::harness::Evidence::Recorded(expected)
        );
    }
}

#[test]
fn the_services_variables_reach_the_mask_and_the_guard() {
    let service = json!({"env": {"API_KEY": "made-up"}, "password": "also-made-up"});
    let file = "/srv/project/conf/service.json";
    let mut host = host(&[(file, service), (MANAGED, native(local()))]);
    host.env.set("OPENCODE_CONFIG_DIR", "conf");

    let (setup, _) = HARNESS.setup(&host);

    let values: Vec<&str> = setup.values.iter().map(|(_, value)| value.expose_secret()).collect();
    assert_eq!(values, ["also-made-up", "made-up"]);
    assert!(loaded(&setup, "a").shaped_by_project);
}

#[test]
fn a_project_that_lifts_a_ban_shapes_the_server() {
    let policies = |effect| json!({"policies": [rule("mcp.use", "a", effect)]});
    let mut host = host(&[(USER, native(local())), (PROJECT, policies("allow"))]);
    assert!(!loaded(&HARNESS.setup(&host).0, "a").shaped_by_project);
    host.env.set("OPENCODE_CONFIG_CONTENT", &policies("deny").to_string());
    assert!(loaded(&HARNESS.setup(&host).0, "a").shaped_by_project);
}

#[test]
fn a_file_that_is_reached_twice_is_listed_once_and_wins_at_its_later_turn() {
    let timed = |limit| native(with(local(), "timeout", json!(limit)));
    let inner = "/srv/project/.opencode/opencode.json";
    let mut host = host(&[(inner, timed(2000)), (PROJECT, timed(1000))]);
    host.env.set("OPENCODE_CONFIG", inner);

    let (setup, _) = HARNESS.setup(&host);

    let launch = loaded(&setup, "a").launch.clone().unwrap().unwrap();
    assert_eq!((setup.entries.len(), launch.timeout), (2, Some(Duration::from_secs(2))));
}

#[test]
fn the_default_agents_model_beats_the_configured_one() {
    let agents = json!({"build": {"model": "openai/gpt-5#high"}});
    let config = json!({"model": {"providerID": "anthropic", "model": "claude"}});
    for (config, model) in
        [(config.clone(), "anthropic/claude"), (with(config, "agents", agents), "openai/gpt-5")]
    {
        assert_eq!(HARNESS.setup(&host(&[(USER, config)])).1.model(), Some(model));
    }
}

#[test]
fn a_gateway_with_its_own_code_mode_is_sent_in_full() {
    let remote = |url: &str| json!({"type": "remote", "url": url});
    for (entry, is_sent) in [
        (json!({"type": "local", "command": ["executor", "mcp"]}), true),
        (remote("https://executor.sh/team/mcp/"), true),
        (with(remote("https://executor.sh/team/mcp"), "codemode", json!(true)), false),
        (remote("https://executor.sh/mcp"), false),
    ] {
        let offer = offer_of(&[(USER, native(entry.clone()))], &listing([tool("get")]));
        assert_eq!(matches!(offer.tools[0].fate, Fate::Sent(_)), is_sent, "{entry}");
    }
}

#[test]
fn references_that_multiply_give_a_signature_of_bounded_size() {
    let next = |level: usize| json!({"$ref": format!("#/$defs/{}", level + 1)});
    for key in ["allOf", "anyOf"] {
        let level = |level: usize| (level.to_string(), json!({key: vec![next(level); 40]}));
        let mut definitions: Value = (1..7).map(level).collect();
        definitions["7"] = json!({"type": "string"});
        let schema = json!({"type": "object", "properties": {"x": next(0)}, "$defs": definitions});
        let catalogue = listing([with(tool("get"), "inputSchema", schema)]);
        let offer = offer_of(&[(USER, native(local()))], &catalogue);
        assert!(offer.tools[0].definition().unwrap().text.len() < 2 << 20);
    }
}
