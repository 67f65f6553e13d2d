//! What recorded worlds do not show: problems, edits, the guard's inputs, and hostile tools.

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::variables::{Part, parts};
use crate::document::Code;
use crate::harness::Harness;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::State;
use crate::model::offer::Connected;
use crate::model::written::Field;
use crate::testing::{check_file, hiding, host, id_of, kinds, listing, loaded, patched};

const PI: &dyn Harness = &super::Pi;

const USER: &str = "/home/dev/.pi/agent/mcp.json";
const SETTINGS: &str = "/home/dev/.pi/agent/settings.json";
const TRUST: &str = "/home/dev/.pi/agent/trust.json";
const PROJECT: &str = "/srv/project/.pi/mcp.json";
const PROJECT_SETTINGS: &str = "/srv/project/.pi/settings.json";

fn trusted() -> (&'static str, Value) {
    (TRUST, json!({"/srv/project": true}))
}

fn servers(servers: Value) -> Value {
    json!({"mcpServers": servers})
}

fn with_env(env: Value) -> (&'static str, Value) {
    (USER, servers(json!({"a": {"command": "a", "env": env}})))
}

#[test]
fn a_committed_file_is_judged_alone() {
    use Code::{FileRejected, IgnoredKey, IgnoredLaunchKey, InvalidEntry, UnreadFile};
    let problems = |entry| kinds(&check_file(PI, PROJECT, servers(json!({"a": entry}))));
    assert_eq!(problems(json!({"command": "a", "env": {"KEY": "${UNSET}"}})), []);
    assert_eq!(problems(json!({"enabled": false})), []);
    assert_eq!(problems(json!({"enabled": false, "timeout": 5})), [InvalidEntry]);
    assert_eq!(problems(json!({"type": "sse", "url": "https://a.example"})), [InvalidEntry]);
    assert_eq!(
        problems(json!({"url": "https://a.example", "auth": {"provider": "p"}})),
        [InvalidEntry]
    );
    assert_eq!(problems(json!({"command": "npx -y a"})), [InvalidEntry]);
    assert_eq!(problems(json!({"command": "a", "disabled": true})), [IgnoredLaunchKey]);
    assert_eq!(problems(json!({"command": "a", "url": "https://a.example"})), [IgnoredLaunchKey]);
    assert_eq!(problems(json!({"command": "a", "disabledTools": ["x"]})), [IgnoredKey]);
    assert_eq!(kinds(&check_file(PI, PROJECT, servers(json!([])))), [FileRejected]);
    let misplaced = servers(json!({"a": {"command": "a"}}));
    assert_eq!(kinds(&check_file(PI, PROJECT_SETTINGS, misplaced)), [UnreadFile]);
}

#[test]
fn an_unset_variable_is_named_unless_it_may_be_part_of_a_password() {
    let message = |value: &str| {
        let (setup, _) = PI.setup(&host(&[with_env(json!({"KEY": value}))]));
        assert!(matches!(loaded(&setup, "a").launch, Some(Err(_))));
        format!("{:?}", setup.problems)
    };
    assert!(message("${API_KEY}").contains("`API_KEY` is not set"));
    assert!(!message("open$sesame").contains("sesame"));
}

#[test]
fn the_mask_hears_of_variables_and_commands() {
    let mut machine = host(&[with_env(json!({"A": "x$lower", "API_KEY": "!vault read key"}))]);
    machine.env.set("lower", "from-the-shell");
    let (setup, _) = PI.setup(&machine);
    assert!(setup.values.iter().any(|(_, value)| value.expose_secret() == "from-the-shell"));
    assert!(setup.values.iter().any(|(name, _)| name == "API_KEY"));
    let entry = loaded(&setup, "a");
    assert!(entry.launch.is_none());
    assert_eq!(entry.written.all(Field::HeaderHelper).next().unwrap().text(), "vault read key");
}

#[test]
fn long_runs_of_openings_end() {
    for run in ["${", "$", "${é", "$é"] {
        assert!(parts(&run.repeat(200_000)).iter().all(|part| matches!(part, Part::Text(_))));
    }
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn only_trust_that_is_stored_outside_the_project_lifts_the_guard() {
    assert!(PI.setup(&host(&[trusted()])).0.project_trusted);
    let always = (SETTINGS, json!({"defaultProjectTrust": "always"}));
    assert!(!PI.setup(&host(&[always])).0.project_trusted);

    let mut moved = host(&[
        ("/srv/project/agent/trust.json", trusted().1),
        ("/srv/project/agent/mcp.json", with_env(json!({})).1),
    ]);
    moved.env.set("PI_CODING_AGENT_DIR", "agent");
    let (setup, _) = PI.setup(&moved);
    assert!(!setup.project_trusted && loaded(&setup, "a").shaped_by_project);
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn a_project_shapes_the_servers_that_it_switches_on_or_that_lead_into_it() {
    let shaped = |files: &[(&str, Value)]| {
        let mut machine = host(&[files, &[trusted()]].concat());
        machine.env.set("INSIDE", "/srv/project/lib");
        loaded(&PI.setup(&machine).0, "a").shaped_by_project
    };
    assert!(!shaped(&[with_env(json!({}))]));
    assert!(shaped(&[with_env(json!({"NODE_PATH": "$INSIDE"}))]));
    let off = (SETTINGS, json!({"extensions": ["-builtin:mcp"]}));
    let on = (PROJECT_SETTINGS, json!({"extensions": ["+builtin:mcp"]}));
    assert!(shaped(&[with_env(json!({})), off, on]));
}

#[test]
fn with_the_adapter_package_what_loads_is_unknown() {
    let adapter = (SETTINGS, json!({"packages": ["npm:pi-mcp-adapter@2.0.0"]}));
    let (setup, _) = PI.setup(&host(&[with_env(json!({})), adapter]));
    assert_eq!(setup.entries[0].state(), State::Unknown);
}

#[test]
fn the_model_needs_its_provider() {
    let model = |settings| PI.setup(&host(&[(SETTINGS, settings)])).1.model().map(str::to_owned);
    assert_eq!(model(json!({"defaultModel": "m"})), None);
    assert_eq!(model(json!({"defaultProvider": "p", "defaultModel": "m"})).as_deref(), Some("m"));
}

#[test]
fn the_settings_tell_the_version_that_last_ran() {
    let machine = host(&[(SETTINGS, json!({"lastChangelogVersion": "1.11.0"}))]);
    assert_eq!(PI.last_run_version(&machine).unwrap().to_string(), "1.11.0");
}

/// The two worlds show what Pi does before and after.
#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn a_trim_gives_the_files_that_were_recorded() {
    let files = |world: &str| {
        let files = serde_json::from_str::<Value>(world).unwrap()["files"].take();
        [
            (USER, files["@HOME@/.pi/agent/mcp.json"].clone()),
            (PROJECT, files["@PROJECT@/.pi/mcp.json"].clone()),
            trusted(),
        ]
    };
    let mut changed = files(include_str!("../../../../fixtures/worlds/pi/trim-before.json"));
    let (setup, session) = PI.setup(&host(&changed));
    let trim = Trim {
        switch_off: ["off", "overridden", "project"].map(|name| id_of(&setup, name)).into(),
        defer: true,
        ..hiding(id_of(&setup, "kept"), "delete_note", "mcp__kept__delete_note")
    };
    for edit in session.edits(&setup.entries, &trim) {
        let Edit::Patch { path, patches } = edit else { panic!("a step by hand") };
        let (_, content) = changed.iter_mut().find(|(file, _)| path.as_os_str() == *file).unwrap();
        *content = patched(&path, content, &patches);
    }
    assert_eq!(changed, files(include_str!("../../../../fixtures/worlds/pi/trim-after.json")));
}

#[test]
fn a_schema_that_doubles_at_each_level_ends() {
    let doubled = |inner, _| json!({"type": ["array", "array", "array"], "items": inner});
    let schema = (0..60).fold(json!({"$ref": "#"}), doubled);
    let catalogue =
        listing([json!({"name": "a", "inputSchema": schema, "outputSchema": {"$ref": "#"}})]);
    let offer =
        PI.default_session().offer(&[Connected { entry: None, name: "s", catalogue: &catalogue }]);
    assert!(offer.tools[0].definition().unwrap().text.contains("args: unknown"));
}
